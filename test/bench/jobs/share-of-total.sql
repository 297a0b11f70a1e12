SELECT id, "user" FROM events WHERE quantity > (SELECT avg(quantity) FROM events) + 2
