SELECT reason, count(*), max(refunded) FROM compressed GROUP BY reason
