views = LOAD 'views.tsv' AS (user:chararray, seconds:int, term:chararray, url:chararray, info:map[], links:{(page:chararray, weight:int)});
terms = FOREACH views GENERATE UPPER(SUBSTRING(term, 0, 3)) AS start, SIZE(term) AS letters;
result = FOREACH (GROUP terms BY start) GENERATE group, SUM(terms.letters);
STORE result INTO '$OUT';
