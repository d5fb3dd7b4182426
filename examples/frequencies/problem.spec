# Frequencies: print the number of pairs i < j with a[i] = a[j].
time_limit 1s

n  where 1 <= n <= 10^5
a[n]  where 0 <= a <= 10^18
