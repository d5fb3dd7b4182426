n m  where 2 <= n <= 3*10^5, 1 <= m < n
repeat m  where acyclic (u, v)
  u v  where 1 <= u, v <= n
