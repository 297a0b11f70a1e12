WITH scanned AS MATERIALIZED (SELECT "user", city, action, quantity FROM events)
SELECT city, count(*) FROM scanned WHERE action != 'buy' GROUP BY city
UNION ALL SELECT "user", sum(quantity) FROM scanned WHERE action = 'buy' GROUP BY "user"
