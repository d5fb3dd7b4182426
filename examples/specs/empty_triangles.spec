# Count the triangles with no other point inside. No three points lie on a line.
n  where 3 <= n <= 300
repeat n  where noncollinear (x, y)
  x y  where 0 <= x, y <= 10^4
