# Print how many of the names are different.
n  where 1 <= n <= 1000
repeat n
  name  where name in [a-z], 1 <= |name| <= 10
