n m  where 2 <= n <= 2*10^5, 1 <= m <= 4*10^5
repeat m  where bipartite (u, v)
  u v  where 1 <= u, v <= n
