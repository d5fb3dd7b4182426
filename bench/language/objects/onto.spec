n m   where 1 <= n <= 5*10^5, 1 <= m <= 3*10^5
a[n]  where 1 <= a <= m, onto a
