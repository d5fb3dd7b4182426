# Print how many stretches of equal neighbours the list has.
n     where 1 <= n <= 10^5
a[n]  where |a| <= 10^9
