SELECT "user", name FROM users ANTI JOIN (FROM events WHERE action = 'buy') USING ("user")
