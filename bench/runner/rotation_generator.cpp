// The generator of a usual stress-test loop: up to 20 uniform operations on blocks of up to 20.
// Usage: rotation_generator SEED
#include <cstdio>
#include <cstdlib>
#include <random>

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  std::mt19937 random(std::atoi(argv[1]));
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution<int>(low, high)(random);
  };
  const int rows = between(1, 20);
  const int k = between(2, 20);
  std::printf("%d %d\n", rows, k);
  for (int row = 0; row < rows; ++row) {
    const int operation = between(1, 3);
    if (operation == 1) {
      std::printf("1 %d\n", between(1, k));
    } else if (operation == 2) {
      const int s = between(0, k - 1);
      std::printf("2 %d %d\n", s, (s + between(1, k - 1)) % k);
    } else {
      const int l = between(0, 100);
      std::printf("3 %d %d\n", l, between(l, 100));
    }
  }
}
