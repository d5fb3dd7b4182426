n         where 1 <= n <= 2*10^5
a[2 * n]  where 1 <= a <= n, multiplicity(a) == 2
