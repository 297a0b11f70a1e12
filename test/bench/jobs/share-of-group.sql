SELECT id, quantity, sum(quantity) OVER (PARTITION BY city) FROM events
