# A walker crosses n bridges in a row. Print the length walked after each, or -1 from the first broken one on.
n     where 1 <= n <= 10^5
w[n]  where -1 <= w <= 10^9
