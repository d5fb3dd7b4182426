n  where 2 <= n <= 3*10^5
repeat n - 1  where tree (u, v), degree(u, v) <= 3
  u v  where 1 <= u, v <= n
