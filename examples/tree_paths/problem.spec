# Tree paths: a tree rooted at vertex 1 has a value on each vertex. Assign x to every vertex on the path
# from u to v, print the sum of the values on that path, or print the largest value in v's subtree.
n q  where 1 <= n, q <= 10^5
a[n]  where |a| <= 10^12
repeat n - 1  where tree (u, v)
  u v  where 1 <= u, v <= n
repeat q  where 1 <= u, v <= n
  assign:  1 u v x  where |x| <= 10^12
  sum:     2 u v
  largest: 3 v
