#include <cstdio>
#include <unordered_map>

int main() {
  int n;
  scanf("%d", &n);
  std::unordered_map<long long, int> seen;
  long long pairs = 0;
  while (n--) {
    long long x;
    scanf("%lld", &x);
    pairs += seen[x]++;
  }
  printf("%lld\n", pairs);
}
