# Sorting: print the n values in nondecreasing order.
time_limit 1s

n  where 1 <= n <= 10^5
a[n]  where |a| <= 10^9
