SELECT url, sum(seconds) FROM views GROUP BY url
