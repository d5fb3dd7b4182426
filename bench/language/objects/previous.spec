n     where 1 <= n <= 5*10^5
a[n]  where 1 <= a <= 10^9, |a - previous(a)| <= 1000
