n     where 1 <= n <= 5*10^5
p[n]  where permutation p
