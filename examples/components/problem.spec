# Components: a graph has n vertices and no edges. Join u and v by an edge, or print the least vertex
# that is connected to v.
time_limit 1s

n q  where 1 <= n, q <= 10^5
repeat q  where 1 <= u, v <= n
  join:  1 u v
  least: 2 v
