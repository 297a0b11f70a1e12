// A small script whose rows go missing in several ways, and which every rewrite applies to.
export const FILES = {
  "events.tsv":
    "ann\tOslo\t3\nbob\tRome\t1\ncy\tOslo\t25\n\tRome\t9\ndee\tParis\t4\nann\tLima\t7\nbob\tOslo\t6\n",
  "users.csv": "ann,31,f\nbob,45,m\ncy,19,m\n",
};

export const RELATIONS = `events = LOAD 'events.tsv' AS (user:chararray, city:chararray, quantity:int);
users = LOAD 'users.csv' USING PigStorage(',') AS (user:chararray, age:int, sex:chararray);
joined = JOIN events BY user, users BY user;
bulk = FILTER joined BY quantity > 2 AND quantity < age;
grouped = GROUP bulk BY city;
totals = FOREACH grouped GENERATE group AS city, SUM(bulk.quantity) AS total;
sorted = ORDER totals BY total DESC;
best = LIMIT sorted 1;
`;
