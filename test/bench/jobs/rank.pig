refunds = LOAD 'refunds.tsv' AS (id:long, reason:chararray, refunded:double);
result = RANK refunds BY refunded DESC DENSE;
STORE result INTO '$OUT';
