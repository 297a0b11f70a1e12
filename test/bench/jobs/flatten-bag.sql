SELECT split_part(link, ',', 1) AS page, sum(split_part(link, ',', 2)::INTEGER) FROM (SELECT unnest(string_split(links[3:-3], '),(')) AS link FROM views) GROUP BY page
