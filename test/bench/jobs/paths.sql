SELECT "user", string_agg(action, '>' ORDER BY time, id) FROM events GROUP BY "user"
