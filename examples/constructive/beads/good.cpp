#include <algorithm>
#include <iostream>
#include <string>

int main() {
  std::string s;
  std::cin >> s;
  int n = s.size(), count[128] = {};
  for (char c : s) count[c]++;
  int most = std::max_element(count, count + 128) - count;
  if (count[most] > (n + 1) / 2) return std::cout << "No\n", 0;
  std::sort(s.begin(), s.end());
  std::stable_partition(s.begin(), s.end(), [&](char c) { return c == most; });
  std::string result = s;
  int at = 0;
  for (char c : s) {
    result[at] = c;
    at = at + 2 < n ? at + 2 : 1;
  }
  std::cout << "Yes\n" << result << '\n';
}
