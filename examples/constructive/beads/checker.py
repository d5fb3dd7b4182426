"""checker INPUT ANSWER FEEDBACK_DIR/ < OUTPUT, in Kattis's protocol."""

import sys
from collections import Counter
from pathlib import Path


def fault(beads: bytes, output: list[bytes]) -> str:
    if 2 * max(Counter(beads).values()) > len(beads) + 1:
        return "" if output == [b"no"] else "there is no such string"
    if len(output) != 2 or output[0] != b"yes":
        return "expected YES and a string"
    if sorted(output[1]) != sorted(beads):
        return "these are other beads"
    return "two neighbours are equal" if any(a == b for a, b in zip(output[1], output[1][1:])) else ""


message = fault(Path(sys.argv[1]).read_bytes().strip(), sys.stdin.buffer.read().lower().split())
Path(sys.argv[3], "judgemessage.txt").write_text(message)
sys.exit(43 if message else 42)
