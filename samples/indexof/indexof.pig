-- Where the first `r` is in each tree's name, or -1.
trees = LOAD 'trees.csv' USING PigStorage(',') AS (id:int, name:chararray, height:int, region:chararray);
positions = FOREACH trees GENERATE (id, name) AS tree, INDEXOF(name, 'r', 0) AS position;
DUMP positions;
