SELECT nullif(regexp_extract(info, '[\[,]os#([^,\]]*)', 1), '') AS os, count(*), max(regexp_extract(info, 'width#(\d+)', 1)::INTEGER) FROM views GROUP BY os
