# Everyone but employee 1 has a boss, whose number may be higher. Does each sit after all their bosses?
n         where 2 <= n <= 2*10^5
p[n - 1]  where 1 <= p <= n, tree (index + 2, p)
seat[n]   where permutation seat
