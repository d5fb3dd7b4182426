// interactor INPUT OUTPUT ANSWER, in testlib's protocol.
#include <cstdio>

int reject(const char* why) {
  fprintf(stderr, "wrong answer %s\n", why);
  return 1;
}

int main(int, char** argv) {
  long long n, x, y;
  fscanf(fopen(argv[1], "r"), "%lld %lld", &n, &x);
  printf("%lld\n", n);
  for (int asked = 0;; asked++) {
    fflush(stdout);
    char kind;
    if (scanf(" %c %lld", &kind, &y) != 2 || (kind != '?' && kind != '!'))
      return reject("expected ? or ! and a number");
    if (y < 1 || y > n) return reject("the number is out of range");
    if (kind == '!') return y == x ? 0 : reject("that is not the number");
    if (asked == 31) return reject("too many queries");
    printf("%d\n", x <= y);
  }
}
