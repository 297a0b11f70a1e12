refunds = LOAD 'refunds-gz/' AS (id:long, reason:chararray, refunded:double);
result = FOREACH (GROUP refunds BY reason) GENERATE group, COUNT(refunds), MAX(refunds.refunded);
STORE result INTO '$OUT';
