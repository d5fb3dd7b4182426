# An editor's log: append a word, erase the last k letters, print the i-th letter.
q  where 1 <= q <= 10^5
counter length = 0
repeat q  where count(print) >= 1
  append: "APPEND" s  where s in [a-z], 1 <= |s| <= 20, length += |s|
  erase:  "ERASE" k   where 1 <= k <= length, length -= k
  print:  "PRINT" i   where 1 <= i <= length
