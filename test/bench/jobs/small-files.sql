SELECT reason, count(*) FROM small GROUP BY reason
