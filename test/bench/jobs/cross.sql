SELECT name, c.city, age FROM users, (SELECT DISTINCT city FROM users) AS c WHERE age < 20 AND length(name) = length(c.city)
