SELECT id, people FROM events JOIN (SELECT city, count(*) AS people FROM users GROUP BY city) USING (city)
