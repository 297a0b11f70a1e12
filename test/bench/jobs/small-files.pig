refunds = LOAD 'small/' AS (id:long, reason:chararray, refunded:double);
result = FOREACH (GROUP refunds BY reason) GENERATE group, COUNT(refunds);
STORE result INTO '$OUT';
