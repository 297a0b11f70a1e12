reviews = LOAD 'reviews.csv' USING org.apache.pig.piggybank.storage.CSVExcelStorage(',', 'NO_MULTILINE') AS (id:int, city:chararray, text:chararray, stars:int);
sizes = FOREACH reviews GENERATE city, SIZE(text) AS letters, stars;
result = FOREACH (GROUP sizes BY city) GENERATE group, SUM(sizes.letters), MIN(sizes.stars);
STORE result INTO '$OUT';
