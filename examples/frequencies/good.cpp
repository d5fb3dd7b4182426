#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
  int n;
  scanf("%d", &n);
  std::vector<long long> a(n);
  for (long long& x : a) scanf("%lld", &x);
  std::sort(a.begin(), a.end());
  long long pairs = 0;
  for (int i = 0, start = 0; i < n; i++) {
    if (a[i] != a[start]) start = i;
    pairs += i - start;
  }
  printf("%lld\n", pairs);
}
