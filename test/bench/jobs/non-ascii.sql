SELECT upper(term[1:3]) AS start, sum(length(term)) FROM views GROUP BY start
