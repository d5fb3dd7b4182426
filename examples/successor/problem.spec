# Successor: a set starts empty. Insert x (it may be there already), or print the least member
# that is at least x, or -1 if there is none.
time_limit 1s

q  where 1 <= q <= 10^5
repeat q  where 0 <= x <= 10^9
  insert: 1 x
  next:   2 x
