import sys


def height(hill: int) -> int:
    print("?", hill, flush=True)
    return int(sys.stdin.readline())


low, high = 1, int(sys.stdin.readline())
while low < high:
    middle = (low + high) // 2
    if height(middle) < height(middle + 1):
        low = middle + 1
    else:
        high = middle
print("!", low)
