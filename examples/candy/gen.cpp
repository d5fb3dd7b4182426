// Uniform random input: up to 20 events in a sky of up to 20, or full size.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <utility>

std::mt19937_64 rng;
long long pick(long long lo, long long hi) { return lo + (long long)(rng() % (hi - lo + 1)); }

int when[200000], live[200000], lives;
bool used[1000001];

int main(int argc, char** argv) {
  bool big = argc == 3 && !strcmp(argv[2], "max");
  if (argc != 2 && !big && !(argc == 3 && !strcmp(argv[2], "small"))) {
    fputs("usage: gen SEED [small|max]\n", stderr);
    return 2;
  }
  rng.seed(strtoull(argv[1], nullptr, 10));
  int n = big ? 200000 : pick(1, 20), sky = big ? 1000 : pick(1, 20);
  int last = big ? 2000000000 : 200, colours = big ? 1000000 : 100;
  printf("%d %d\n", n, sky);
  for (int i = 0; i < n; i++) when[i] = pick(0, last);
  std::sort(when, when + n);
  for (int i = 0; i < n; i++) {
    int kind = pick(1, lives ? 3 : 2);
    if (kind == 1) {
      int c = pick(1, colours);
      while (used[c]) c = pick(1, colours);
      used[c] = true;
      live[lives++] = c;
      int l = pick(0, sky), r = pick(l, sky), d = pick(0, 1) ? 1 : -1;
      printf("1 %d %d %d %d %d\n", when[i], c, l, r, d);
    } else if (kind == 2) {
      int l = pick(0, sky), r = pick(0, sky);
      if (l > r) std::swap(l, r);
      printf("2 %d %d %d\n", when[i], l, r);
    } else {
      int at = pick(0, lives - 1), c = live[at];
      live[at] = live[--lives];
      used[c] = false;
      printf("3 %d %d\n", when[i], c);
    }
  }
}
