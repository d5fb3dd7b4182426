#include <iostream>
#include <set>
#include <string>

int main() {
  int n;
  std::cin >> n;
  std::set<std::string> names;
  for (std::string name; std::cin >> name;) {
    if (name.size() > 3 && name[0] == 'q' && name[1] == 'u' && name[2] == 'i' && name[3] == 't') break;
    names.insert(name);
  }
  std::cout << names.size() << '\n';
}
