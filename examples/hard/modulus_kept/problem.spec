# Print the sum of the first and of every later pair's product, modulo 998244353.
s n  where 0 <= s <= 10^9, 1 <= n <= 10^5
repeat n
  a b  where 1 <= a, b <= 10^4
