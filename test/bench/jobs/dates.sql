SELECT strftime(time::TIMESTAMP, '%Y-%m-%d') AS day, max(amount * quantity) FROM events GROUP BY day
