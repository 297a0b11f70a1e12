SELECT city, sum(length(text)), min(stars) FROM reviews GROUP BY city
