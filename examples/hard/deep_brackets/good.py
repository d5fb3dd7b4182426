CLOSERS = {"(": ")", "<": ">", "{": "}"}
awaited: list[str] = []
balanced = True
for letter in input():
    if letter in CLOSERS:
        awaited.append(CLOSERS[letter])
    elif not awaited or awaited.pop() != letter:
        balanced = False
print("Yes" if balanced and not awaited else "No")
