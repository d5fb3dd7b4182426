# Coins: one of n coins is heavier. The program is told n. "? a b k" weighs coins a .. a + k - 1 against b .. b + k - 1,
# and is answered with <, = or >. After at most ceil(log3 n) weighings it names the coin: "! c".
# The interactor is adaptive: it leaves as many suspects as it can, and the moods settle its ties.
n         where 1 <= n <= 1000
mood[7]   where 0 <= mood <= 2
time_limit 1s
