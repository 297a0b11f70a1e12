SELECT "user", count(*) FILTER (action = 'buy'), sum(quantity) FILTER (action = 'buy'), min(time), max(time) FROM events GROUP BY "user"
