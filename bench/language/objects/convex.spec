n  where 3 <= n <= 2*10^5
repeat n  where convex (x, y)
  x y  where |x|, |y| <= 10^9
