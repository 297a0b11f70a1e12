SELECT action, city, quantity, count(*), max(amount) FROM events GROUP BY CUBE (action, city, quantity)
