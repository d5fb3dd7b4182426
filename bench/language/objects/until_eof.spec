repeat until eof  where rounds <= 3*10^5
  a b  where 0 <= a, b <= 10^9
