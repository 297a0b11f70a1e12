events = LOAD 'events.tsv' AS (id:long, user:chararray, time:chararray, action:chararray, city:chararray, page:chararray, quantity:int, amount:double);
users = LOAD 'users.csv' USING PigStorage(',') AS (user:chararray, name:chararray, age:int, city:chararray, country:chararray);
cities = FOREACH (GROUP users BY city) GENERATE group AS city, COUNT(users) AS people;
joined = JOIN events BY city, cities BY city USING 'skewed';
result = FOREACH joined GENERATE id, people;
STORE result INTO '$OUT';
