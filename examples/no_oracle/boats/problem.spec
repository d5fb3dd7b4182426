# Boats: a boat takes one or two people, of total weight at most c. For each test, print "Case #i: " and then the fewest
# boats for everybody, and the mean weight to 4 decimals.
t  where 1 <= t <= 100
repeat t  where independent
  n c   where 1 <= n <= 1000, 1 <= c <= 10^9
  w[n]  where 1 <= w <= c, unordered w
