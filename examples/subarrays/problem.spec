# Subarrays: for each of t tests, print how many non-empty subarrays of a have the sum k,
# and the length of the longest of them (0 if there is none).
t  where 1 <= t <= 10^4
repeat t  where sum(n) <= 2*10^5
  n k  where 1 <= n <= 2*10^5, |k| <= 10^15
  a[n]  where |a| <= 10^9
