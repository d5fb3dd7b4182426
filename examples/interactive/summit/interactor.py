"""interactor INPUT OUTPUT ANSWER, in testlib's protocol."""

import sys

with open(sys.argv[1]) as file:
    n, *heights = map(int, file.read().split())
heights = [0, *heights, 0]
print(n, flush=True)
for _ in range(21):
    words = sys.stdin.buffer.readline().split()
    if len(words) != 2 or words[0] not in (b"?", b"!") or not words[1].isdigit() or not 1 <= int(words[1]) <= n:
        sys.exit("wrong answer expected ? or ! and a hill")
    hill = int(words[1])
    if words[0] == b"!":
        sys.exit(0 if heights[hill] == max(heights[hill - 1 : hill + 2]) else "wrong answer that is no summit")
    print(heights[hill], flush=True)
sys.exit("wrong answer too many queries")
