# A convex cake is cut between two of its corners. Print the area of the piece on the left of each cut.
n q  where 4 <= n <= 10^5, 1 <= q <= 10^5
repeat n  where convex (x, y)
  x y  where |x|, |y| <= 10^8
repeat q
  from to  where 1 <= from, to <= n, from != to
