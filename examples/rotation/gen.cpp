// Uniform random input: up to 20 operations on blocks of up to 20, or full size.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

std::mt19937_64 rng;
long long pick(long long lo, long long hi) { return lo + (long long)(rng() % (hi - lo + 1)); }

int main(int argc, char** argv) {
  bool big = argc == 3 && !strcmp(argv[2], "max");
  if (argc != 2 && !big && !(argc == 3 && !strcmp(argv[2], "small"))) {
    fputs("usage: gen SEED [small|max]\n", stderr);
    return 2;
  }
  rng.seed(strtoull(argv[1], nullptr, 10));
  int q = big ? 100000 : pick(1, 20), k = big ? 1000000 : pick(2, 20), top = big ? 1000000000 : 200;
  printf("%d %d\n", q, k);
  while (q--) {
    int op = pick(1, 3);
    if (op == 1) {
      printf("1 %lld\n", pick(1, k));
    } else if (op == 2) {
      int s = pick(0, k - 1), t = (s + pick(1, k - 1)) % k;
      printf("2 %d %d\n", s, t);
    } else {
      int l = pick(0, top), r = pick(0, top);
      if (l > r) std::swap(l, r);
      printf("3 %d %d\n", l, r);
    }
  }
}
