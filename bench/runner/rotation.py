"""A naive solution of the rotation problem, as a contestant would write it."""

import sys
from itertools import accumulate


def main() -> None:
    rows = [list(map(int, line.split())) for line in sys.stdin]
    k = rows[0][1]
    block = list(range(k))

    def first_sum(count: int) -> int:
        whole = count // k * k
        return whole * (whole - 1) // 2 + whole * (count - whole) + [0, *accumulate(block)][count - whole]

    for operation, *values in rows[1:]:
        if operation == 1:
            block[:] = block[values[0] :] + block[: values[0]]
        elif operation == 2:
            block[values[0]], block[values[1]] = block[values[1]], block[values[0]]
        else:
            print(first_sum(values[1] + 1) - first_sum(values[0]))


main()
