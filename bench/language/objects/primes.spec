n     where 1 <= n <= 2*10^5
p[n]  where p <= 10^9, prime p
