#include <cstdio>

const long long kUnreached = 0xf3f3f3f3;

int main() {
  int n;
  scanf("%d", &n);
  long long walked = 0;
  for (int w; n-- && scanf("%d", &w) == 1;) {
    walked = w < 0 || walked == kUnreached ? kUnreached : walked + w;
    printf("%lld\n", walked == kUnreached ? -1 : walked);
  }
}
