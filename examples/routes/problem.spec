# Routes: n towns are joined by m two-way roads of length w; loops and parallel roads are allowed.
# For each town print its distance from town 1, the number of shortest routes modulo 10^9 + 7,
# and the fewest roads on a shortest route; or -1 if it cannot be reached.
n m  where 1 <= n <= 10^5, 0 <= m <= 2*10^5
repeat m
  u v w  where 1 <= u, v <= n, 1 <= w <= 10^9
