# Distances: in a connected undirected graph whose edges have length w, print the distance from vertex 1
# to each vertex.
time_limit 1s

n m  where 2 <= n <= 50000, n - 1 <= m <= 10^5
repeat m  where connected (u, v)
  u v w  where 1 <= u, v <= n, 1 <= w <= 10^9
