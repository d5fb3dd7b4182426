# The shortest round trip through all towns, from a table of the distances between them.
n  where 2 <= n <= 16
repeat n as i  where symmetric d
  d[n]  where 0 <= d <= 10^6, if index == i then d == 0, if index != i then d >= 1
