input()
last: int | None = None
stretches = 0
for value in map(int, input().split()):
    stretches += value != last
    last = value
print(stretches)
