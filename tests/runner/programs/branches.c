#include <stdio.h>

static void unused_so_far(int n) {
  printf("rare %d\n", n);
  puts("very rare");
}

int main(void) {
  int n = 0;
  if (scanf("%d", &n) != 1) n = 0;
  for (int i = 0; i < n; i++) {
    putchar('.');
  }
  if (n == 77) {
    unused_so_far(n);
  }
  if (n < 0) {
    *(volatile int*)0 = puts("negative");
  }
  return 0;
}
