#include <iostream>
#include <set>
#include <string>

int main() {
  int n;
  std::cin >> n;
  std::set<std::string> names;
  for (std::string name; std::cin >> name;) {
    names.insert(name);
  }
  std::cout << names.size() << '\n';
}
