# Summit: n hills have different heights. The program is told n. It asks "? i" for a height, at most 20 times, and then
# names a hill that is higher than its neighbours: "! i".
n     where 1 <= n <= 1000
h[n]  where permutation h
