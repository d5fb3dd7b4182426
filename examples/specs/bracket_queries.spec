# The longest balanced subsequence of each range, in a string with as many ( as ).
n q  where 2 <= n <= 2*10^5, n % 2 == 0, 1 <= q <= 10^5
s    where s in [()], |s| == n, count(s, "(") == n / 2
repeat q
  l r  where 1 <= l <= r <= n
