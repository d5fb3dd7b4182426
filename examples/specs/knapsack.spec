# A knapsack with huge weights and a small total value; the constraints are pasted from a statement.
N W  where 1 ≤ N ≤ 100, 1 ≤ W ≤ 10^{9}
repeat N  where sum(v) ≤ 5×10^4
  w v  where 1 ≤ w ≤ W, 1 ≤ v ≤ 10^3
