events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
result = FOREACH (GROUP events BY user) {
  sorted = ORDER events BY time, id;
  GENERATE group, BagToString(sorted.action, '>');
};
STORE result INTO '$OUT';
