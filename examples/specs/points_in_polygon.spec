# For each point, say whether it is inside a simple polygon, on its edge, or outside.
n q  where 3 <= n <= 1000, 1 <= q <= 1000
repeat n  where polygon (x, y)
  x y  where |x|, |y| <= 10^9
repeat q
  px py  where |px|, |py| <= 10^9
