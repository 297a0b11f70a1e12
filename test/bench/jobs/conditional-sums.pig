events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
result = FOREACH (GROUP events BY user) {
  bought = FILTER events BY action == 'buy';
  GENERATE group, COUNT(bought), SUM(bought.quantity), MIN(events.time), MAX(events.time);
};
STORE result INTO '$OUT';
