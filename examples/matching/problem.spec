# Matching: print how many times the pattern p occurs in the text s. Occurrences may overlap.
time_limit 1s

s  where s in [a-z], 1 <= |s| <= 2*10^5
p  where p in [a-z], 1 <= |p| <= 10^5
