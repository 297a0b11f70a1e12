users = LOAD 'users.csv' USING PigStorage(',') AS (user:chararray, name:chararray, age:int, city:chararray, country:chararray);
young = FOREACH (FILTER users BY age < 20) GENERATE name, age;
cities = DISTINCT (FOREACH users GENERATE city);
pairs = FILTER (CROSS young, cities) BY SIZE(name) == SIZE(city);
result = FOREACH pairs GENERATE name, city, age;
STORE result INTO '$OUT';
