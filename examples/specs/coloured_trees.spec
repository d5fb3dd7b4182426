# Many tests in one file, each a tree whose vertices are red or blue.
t  where 1 <= t <= 10^4
repeat t  where sum(n) <= 2*10^5
  n        where n >= 2
  colours  where colours in [RB], |colours| == n
  repeat n - 1  where tree (u, v)
    u v  where 1 <= u, v <= n
