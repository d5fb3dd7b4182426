#include <cstdio>

const int kModulus = 998244353;

int main() {
  int sum, n;
  scanf("%d %d", &sum, &n);
  sum %= kModulus;
  for (int a, b; n-- && scanf("%d %d", &a, &b) == 2;) {
    sum += a * b;
    if (sum > kModulus) sum -= kModulus;
  }
  printf("%d\n", sum);
}
