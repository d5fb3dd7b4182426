# Point additions and range sums: a problem that is quick to build and to search.
n q  where 1 <= n <= 100, 1 <= q <= 100
repeat q
  add: 1 i x  where 1 <= i <= n, |x| <= 1000
  sum: 2 l r  where 1 <= l <= r <= n
