# Print Yes if the brackets are balanced, and otherwise No.
s  where s in [()<>{}], 1 <= |s| <= 200
