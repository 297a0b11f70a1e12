events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
users = LOAD 'users.csv' USING PigStorage(',') AS (user:chararray, name:chararray, age:int, city:chararray, country:chararray);
bought = FILTER events BY action == 'buy';
both = COGROUP users BY user, bought BY user;
never = FILTER both BY IsEmpty(bought);
result = FOREACH never GENERATE FLATTEN(users.(user, name));
STORE result INTO '$OUT';
