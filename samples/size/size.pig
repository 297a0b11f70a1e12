-- The length of each river's name.
rivers = LOAD 'rivers.csv' USING PigStorage(',') AS (id:int, name:chararray, km:int);
size = FOREACH rivers GENERATE name, SIZE(name) AS letters;
DUMP size;
