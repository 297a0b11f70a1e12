SELECT "user" FROM events UNION SELECT name FROM users
