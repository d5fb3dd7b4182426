# Count the numbers from l to r whose digits add up to a multiple of d.
l r  where 1 <= l <= r < 10^10000
d    where 1 <= d <= 100
