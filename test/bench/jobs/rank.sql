SELECT dense_rank() OVER (ORDER BY refunded DESC), * FROM refunds
