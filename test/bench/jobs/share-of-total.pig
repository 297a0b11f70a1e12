events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
total = FOREACH (GROUP events ALL) GENERATE AVG(events.quantity) AS mean;
above = FILTER events BY quantity > total.mean + 2;
result = FOREACH above GENERATE id, user;
STORE result INTO '$OUT';
