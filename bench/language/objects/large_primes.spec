n     where 1 <= n <= 10^5
p[n]  where p <= 10^18, prime p
