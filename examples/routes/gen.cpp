// Uniform random input: up to 10 towns and 20 roads, or full size.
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
  int n = big ? 100000 : pick(1, 10), m = big ? 200000 : pick(0, 20), top = big ? 1000000000 : 1000;
  printf("%d %d\n", n, m);
  while (m--) {
    int u = pick(1, n), v = pick(1, n), w = pick(1, top);
    printf("%d %d %d\n", u, v, w);
  }
}
