# Count the islands of each map. A line of two zeros ends the input.
repeat until "0 0"  where rounds <= 30
  h w  where 1 <= h, w <= 50
  repeat h
    row  where row in [.#], |row| == w
