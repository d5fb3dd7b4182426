// Uniform random input: up to 5 tests of up to 10 values, or one test of full size.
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
  int t = big ? 1 : pick(1, 5);
  int top = big ? 1000000000 : 100;
  printf("%d\n", t);
  while (t--) {
    int n = big ? 200000 : pick(1, 10);
    printf("%d %lld\n", n, pick(-top, top));
    for (int i = 1; i <= n; i++) printf("%lld%c", pick(-top, top), i < n ? ' ' : '\n');
  }
}
