-- Shortens the word Street in each address.
stops = LOAD 'stops.csv' USING PigStorage(',') AS (id:int, line:int, address:chararray);
shortened = FOREACH stops GENERATE (id, address) AS stop, REPLACE(address, 'Street', 'St') AS label;
DUMP shortened;
