a b  where 1 <= a <= b < 10^1000000
