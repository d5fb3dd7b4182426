#include <algorithm>
#include <cstdio>

int main() {
  int t, n, x;
  scanf("%d", &t);
  while (t--) {
    scanf("%d", &n);
    long long best = 0;
    int here = 0;
    while (n--) {
      scanf("%d", &x);
      here = std::max<long long>(here, 0) + x;
      best = std::max<long long>(best, here);
    }
    printf("%lld\n", best);
  }
}
