#include <iostream>

int main() {
  int first = 1, count;
  std::cin >> count;
  while (count > 1) {
    int k = (count + 1) / 3;
    std::cout << "? " << first << ' ' << first + k << ' ' << k << std::endl;
    char result;
    std::cin >> result;
    if (result == '<') first += k;
    if (result == '=') first += 2 * k;
    count = result == '=' ? count - 2 * k : k;
  }
  std::cout << "! " << first << std::endl;
}
