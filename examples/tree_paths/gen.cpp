// Uniform random input: each vertex hangs from an earlier one; up to 20 vertices, or full size.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

std::mt19937_64 rng;
long long pick(long long lo, long long hi) { return lo + (long long)(rng() % (hi - lo + 1)); }

int main(int argc, char** argv) {
  bool big = argc == 3 && !strcmp(argv[2], "max");
  if (argc != 2 && !big && !(argc == 3 && !strcmp(argv[2], "small"))) {
    fputs("usage: gen SEED [small|max]\n", stderr);
    return 2;
  }
  rng.seed(strtoull(argv[1], nullptr, 10));
  int n = big ? 100000 : pick(1, 20), q = big ? 100000 : pick(1, 20);
  long long top = big ? 1000000000000 : 1000;
  printf("%d %d\n", n, q);
  for (int i = 1; i <= n; i++) printf("%lld%c", pick(-top, top), i < n ? ' ' : '\n');
  for (int i = 2; i <= n; i++) printf("%lld %d\n", pick(1, i - 1), i);
  while (q--) {
    int op = pick(1, 3), u = pick(1, n), v = pick(1, n);
    if (op == 1) printf("1 %d %d %lld\n", u, v, pick(-top, top));
    if (op == 2) printf("2 %d %d\n", u, v);
    if (op == 3) printf("3 %d\n", v);
  }
}
