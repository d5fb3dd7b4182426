n     where 1 <= n <= 3*10^5
a[n]  where 0 <= a <= 10^9
b[n]  where b == shuffled(a)
