-- Written for a jar. pigc.config.json binds its two classes to udfs.ts, so the script is unchanged.
REGISTER 'acme-udfs.jar';
DEFINE Normalize com.acme.pig.Normalize();

requests = LOAD 'requests.log' USING com.acme.pig.KeyValueLoader('=') AS (path:chararray, bytes:long);
by_page = GROUP requests BY Normalize(path);
pages = FOREACH by_page GENERATE group AS page, COUNT(requests) AS hits, SUM(requests.bytes) AS bytes;
sorted = ORDER pages BY hits DESC, bytes;
DUMP sorted;
