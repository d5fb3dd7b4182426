# For each regular bracket sequence, print how many of its pairs are at the greatest depth.
t  where 1 <= t <= 10^4
repeat t  where sum(n) <= 2*10^5
  n  where n >= 1
  s  where s in [()], |s| == 2 * n, balanced s
