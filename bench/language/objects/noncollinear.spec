n  where 3 <= n <= 5000
repeat n  where noncollinear (x, y)
  x y  where |x|, |y| <= 10^9
