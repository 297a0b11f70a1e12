events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
result = FOREACH (GROUP events BY city) GENERATE FLATTEN(events.(id, quantity)), SUM(events.quantity);
STORE result INTO '$OUT';
