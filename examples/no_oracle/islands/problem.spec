# Islands: for each test, print how many groups the bridges join the islands into, and the size of the largest.
t  where 1 <= t <= 10^4
repeat t  where independent, sum(n) <= 2*10^5, sum(m) <= 2*10^5
  n m  where n >= 1, m >= 0
  repeat m  where unordered
    u v  where 1 <= u, v <= n
