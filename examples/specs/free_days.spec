# Holidays are sorted and do not overlap. For each k, print the k-th day that is no holiday.
n q  where 1 <= n, q <= 2*10^4
repeat n
  l r  where 1 <= l <= r <= 10^12, l > previous(r)
k[q]  where 1 <= k <= 10^12
