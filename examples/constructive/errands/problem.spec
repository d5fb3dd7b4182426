# Errands: each of m rules says that errand u comes before errand v. Print any order of the n errands that keeps them all.
n m  where 1 <= n <= 10^5, 0 <= m <= 2*10^5
repeat m  where dag (u, v)
  u v  where 1 <= u, v <= n, u != v
