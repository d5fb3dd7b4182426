#include <cstdio>

int main() {
  int low = 1, high;
  scanf("%d", &high);
  while (low < high) {
    int middle = low + (high - low) / 2, is_below;
    printf("? %d\n", middle);
    fflush(stdout);
    scanf("%d", &is_below);
    is_below ? high = middle : low = middle + 1;
  }
  printf("! %d\n", low);
}
