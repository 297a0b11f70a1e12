views = LOAD 'views.tsv' AS (user:chararray, seconds:int, term:chararray, url:chararray, info:map[], links:{(page:chararray, weight:int)});
pairs = FOREACH views GENERATE FLATTEN(links);
result = FOREACH (GROUP pairs BY page) GENERATE group, SUM(pairs.weight);
STORE result INTO '$OUT';
