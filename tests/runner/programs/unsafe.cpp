// Each word of input picks a fault. Tests find a fault's line by the word.
#include <cassert>
#include <cstdio>
#include <cstring>
#include <vector>

char huge[450 << 20];
struct {
  int first[4];
  int second[4];
} pair;
char word[64];
bool is(const char* name) { return std::strcmp(word, name) == 0; }

__attribute__((noinline)) int descend(int depth) {
  char frame[8];
  std::memset(frame, 1, depth % 8 + 1);
  return depth == 0 ? 0 : descend(depth - 1) + *static_cast<volatile char*>(frame);
}

int main() {
  int n = 0;
  if (std::scanf("%63s %d", word, &n) != 2) return 1;
  std::vector<int> values(4 + n % 1);
  int* volatile raw = values.data();
  if (is("heap")) raw[n] = 1;
  if (is("vector")) values[n] = 1;
  if (is("member")) pair.first[n] = 1;
  if (is("overflow")) n *= n;
  if (is("assert")) assert(n == 0);
  if (is("deep")) n = descend(n);
  if (is("leak")) raw = new int[n]();
  if (is("touch")) std::memset(huge, 1, static_cast<std::size_t>(n) << 20);
  std::printf("%d\n", n + huge[0] + pair.second[0]);
}
