-- The pages with the most successful visits.
%default TOP 3

visits = LOAD '$INPUT' AS (user:chararray, page:chararray, status:int);
served = FILTER visits BY status == 200;
by_page = GROUP served BY page;
counts = FOREACH by_page GENERATE group AS page, COUNT(served) AS visits;
ranked = ORDER counts BY visits DESC, page;
top = LIMIT ranked $TOP;
STORE top INTO '$OUTPUT';
