views = LOAD 'views.tsv' AS (user:chararray, seconds:int, term:chararray, url:chararray, info:map[], links:{(page:chararray, weight:int)});
result = FOREACH (GROUP views BY url) GENERATE group, SUM(views.seconds);
STORE result INTO '$OUT';
