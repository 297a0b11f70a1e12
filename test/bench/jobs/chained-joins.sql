SELECT country, reason, count(*), max(refunded) FROM refunds JOIN events USING (id) JOIN users USING ("user") GROUP BY country, reason
