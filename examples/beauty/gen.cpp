// Uniform random input: up to 20 rows and 20 operations, or full size.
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
  int n = big ? 300000 : pick(1, 20), m = big ? 300000 : pick(1, 20);
  printf("%d %d\n", n, m);
  for (int i = 0; i < m; i++) {
    int op = pick(1, 4), l = pick(1, n), r = pick(1, n);
    if (l > r) std::swap(l, r);
    if (op <= 2) {
      printf("%d %d %d %lld\n", op, l, r, pick(1, big ? 150000 : m));
    } else if (op == 3) {
      unsigned long long v = big ? rng() : pick(0, 100);
      printf("3 %d %d %llu\n", l, r, v);
    } else {
      printf("4 %d %d\n", l, r);
    }
  }
}
