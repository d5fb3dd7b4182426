input()
last = -987654321
stretches = 0
for value in map(int, input().split()):
    stretches += value != last
    last = value
print(stretches)
