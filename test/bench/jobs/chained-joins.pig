events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
users = LOAD 'users.csv' USING PigStorage(',') AS (user:chararray, name:chararray, age:int, city:chararray, country:chararray);
refunds = LOAD 'refunds.tsv' AS (id:long, reason:chararray, refunded:double);
refunded = JOIN refunds BY id, events BY id;
joined = JOIN refunded BY user, users BY user;
result = FOREACH (GROUP joined BY (country, reason)) GENERATE FLATTEN(group), COUNT(joined), MAX(joined.refunded);
STORE result INTO '$OUT';
