#include <stdio.h>

static int n, tree[101];

static int prefix(int end) {
  int sum = 0;
  for (; end > 0; end -= end & -end) sum += tree[end];
  return sum;
}

int main(void) {
  int q, type, a, b;
  if (scanf("%d %d", &n, &q) != 2) return 1;
  while (q-- && scanf("%d %d %d", &type, &a, &b) == 3) {
    if (type == 1) {
      for (; a <= n; a += a & -a) tree[a] += b;
    } else if (type == 2) {
      printf("%d\n", prefix(b) - prefix(a - 1));
    } else {
      puts("<b>no valid case gets here</b>");
    }
  }
}
