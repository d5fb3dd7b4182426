# Some values of a permutation are forgotten, and shown as -1. Count the ways to fill them in with k rises.
n k   where 1 <= n <= 5000, 0 <= k < n
p[n]  where p == -1 or 1 <= p <= n, distinct p except -1
