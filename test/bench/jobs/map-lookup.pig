views = LOAD 'views.tsv' AS (user:chararray, seconds:int, term:chararray, url:chararray, info:map[], links:{(page:chararray, weight:int)});
picked = FOREACH views GENERATE (chararray)info#'os' AS os, (int)info#'width' AS width;
result = FOREACH (GROUP picked BY os) GENERATE group, COUNT_STAR(picked), MAX(picked.width);
STORE result INTO '$OUT';
