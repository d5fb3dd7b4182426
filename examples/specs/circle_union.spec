# The area of a union of circles with real coordinates and distinct centres.
tolerance 1e-6
n  where 1 <= n <= 1000
repeat n  where distinct (x, y)
  x y r  where x, y, r with 3 decimals, -100 <= x, y <= 100, 0.001 <= r <= 50
