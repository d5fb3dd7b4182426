// Uniform random input: up to 20 commands on short words over a-d, or full size over a-z.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

std::mt19937_64 rng;
long long pick(long long lo, long long hi) { return lo + (long long)(rng() % (hi - lo + 1)); }

void putWord(int length, int letters) {
  while (length--) putchar('a' + pick(0, letters - 1));
  putchar('\n');
}

int main(int argc, char** argv) {
  bool big = argc == 3 && !strcmp(argv[2], "max");
  if (argc != 2 && !big && !(argc == 3 && !strcmp(argv[2], "small"))) {
    fputs("usage: gen SEED [small|max]\n", stderr);
    return 2;
  }
  rng.seed(strtoull(argv[1], nullptr, 10));
  int letters = big ? 26 : 4, q = big ? 100000 : pick(1, 20), size = 0, typed = 0;
  putWord(big ? 100000 : pick(1, 6), letters);
  printf("%d\n", q);
  while (q--) {
    int op = pick(1, size ? 3 : 2), length = pick(1, 10);
    if (op == 1 && typed + length <= 300000) {
      printf("TYPE ");
      putWord(length, letters);
      size += length;
      typed += length;
    } else if (op == 3) {
      int k = pick(1, size);
      printf("BACK %d\n", k);
      size -= k;
    } else {
      puts("COUNT");
    }
  }
}
