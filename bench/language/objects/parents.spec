n         where 2 <= n <= 5*10^5
p[n - 1]  where 1 <= p <= n, tree (index + 2, p)
