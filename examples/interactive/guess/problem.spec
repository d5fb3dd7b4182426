# Guess: the program is told n. It asks "? y" at most 31 times, and hears 1 if x <= y and 0 if not. Then it says "! x".
n x  where 1 <= x <= n <= 2*10^9
time_limit 1s
