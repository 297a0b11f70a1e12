events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
days = FOREACH events GENERATE ToString(ToDate(time), 'yyyy-MM-dd') AS day, amount * quantity AS total;
result = FOREACH (GROUP days BY day) GENERATE group, MAX(days.total);
STORE result INTO '$OUT';
