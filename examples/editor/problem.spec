# Editor: a text starts empty. TYPE appends the word t, BACK erases the last k letters, and COUNT prints
# how many times the pattern p occurs in the text. Occurrences may overlap.
p  where p in [a-z], 1 <= |p| <= 10^5
q  where 1 <= q <= 10^5
counter size = 0
repeat q  where sum(|t|) <= 3*10^5
  type: "TYPE" t  where t in [a-z], 1 <= |t| <= 3*10^5, size += |t|
  back: "BACK" k  where 1 <= k <= size, size -= k
  ask:  "COUNT"
