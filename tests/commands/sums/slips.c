// A sum leaves out its last element, and a large addition aborts.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int n, q, type, a, b, values[101] = {0};
  if (scanf("%d %d", &n, &q) != 2) return 1;
  while (q-- && scanf("%d %d %d", &type, &a, &b) == 3) {
    if (type == 1) {
      if (b == 1000) abort();
      values[a] += b;
    } else {
      int sum = 0;
      for (int i = a; i < b; ++i) sum += values[i];
      printf("%d\n", sum);
    }
  }
}
