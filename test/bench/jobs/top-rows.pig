events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
result = LIMIT (ORDER events BY amount DESC, id) 100;
STORE result INTO '$OUT';
