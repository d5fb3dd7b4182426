#include <cstdio>
#include <map>
using namespace std;

struct Cloud {
  long long l, r, d;
};

int main() {
  long long n, len, clock = 0;
  scanf("%lld %lld", &n, &len);
  map<long long, Cloud> sky;
  while (n--) {
    long long kind, t;
    scanf("%lld %lld", &kind, &t);
    // Every cloud repeats its motion after 2 * len steps.
    long long steps = (t - clock) % (2 * len);
    clock = t;
    while (steps--) {
      for (auto& entry : sky) {
        Cloud& c = entry.second;
        if (c.l == 0) c.d = 1;
        if (c.l == len) c.d = -1;
        c.l += c.d;
        c.r += c.d;
      }
    }
    if (kind == 1) {
      long long colour;
      Cloud c;
      scanf("%lld %lld %lld %lld", &colour, &c.l, &c.r, &c.d);
      sky[colour] = c;
    } else if (kind == 2) {
      long long l, r, caught = 0;
      scanf("%lld %lld", &l, &r);
      for (auto& entry : sky) caught += entry.second.l <= r && entry.second.r >= l;
      printf("%lld\n", caught);
    } else {
      long long colour;
      scanf("%lld", &colour);
      sky.erase(colour);
    }
  }
}
