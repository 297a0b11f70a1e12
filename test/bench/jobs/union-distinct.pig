events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
users = LOAD 'users.csv' USING PigStorage(',') AS (user:chararray, name:chararray, age:int, city:chararray, country:chararray);
result = DISTINCT (UNION (FOREACH events GENERATE user), (FOREACH users GENERATE name));
STORE result INTO '$OUT';
