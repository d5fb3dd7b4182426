# Only the sums of neighbours are left of an array. Print any array that has them; there is one.
n            where 2 <= n <= 2*10^5
hidden a[n]  where 0 <= a <= 10^9
b[n - 1]     where b == a[index] + a[index + 1]
