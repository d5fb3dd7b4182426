# Many grids of 0 and 1, with a bound on their total area.
t  where 1 <= t <= 100
repeat t  where sum(n * m) <= 10^6
  n m  where 1 <= n, m <= 1000
  repeat n
    row  where row in [01], |row| == m
