# Beads: rearrange s so that no two neighbours are equal. Print NO, or YES and any such string, in any letter case.
s  where s in [a-z], 1 <= |s| <= 10^5
ignore_case
