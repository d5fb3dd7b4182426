// interactor INPUT ANSWER FEEDBACK_DIR/, in Kattis's protocol.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <numeric>
#include <string>
#include <vector>

int main(int, char** argv) {
  const auto reject = [&](const char* why) {
    std::ofstream(std::string(argv[3]) + "judgemessage.txt") << why;
    return 43;
  };
  std::ifstream input(argv[1]);
  int n;
  input >> n;
  std::vector<int> suspects(n);
  std::iota(suspects.begin(), suspects.end(), 1);
  std::cout << n << std::endl;
  for (int told_apart = 1;; told_apart *= 3) {
    char kind;
    int a, b, k, mood;
    if (!(std::cin >> kind >> a)) return reject("expected ? or ! and a coin");
    if (kind == '!') return suspects == std::vector{a} ? 42 : reject("another coin may be the heavy one");
    if (kind != '?' || !(std::cin >> b >> k) || k < 1 || k > n || a < 1 || b < 1 || a > n - k + 1 ||
        b > n - k + 1 || std::abs(a - b) < k)
      return reject("that is no weighing");
    if (told_apart >= n) return reject("too many weighings");
    std::vector<int> groups[3];
    for (int coin : suspects)
      groups[coin >= a && coin < a + k ? 2 : coin >= b && coin < b + k ? 0 : 1].push_back(coin);
    input >> mood;
    for (int i = 0; i < 3; i++)
      if (groups[i].size() > groups[mood].size()) mood = i;
    suspects = groups[mood];
    std::cout << "<=>"[mood] << std::endl;
  }
}
