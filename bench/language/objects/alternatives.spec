n     where 1 <= n <= 5*10^5
a[n]  where a == -1 or 1 <= a <= n
