#include <iostream>
#include <set>
#include <string>

int main() {
  int n;
  std::cin >> n;
  std::set<std::string> names;
  for (std::string name; std::cin >> name;) {
    if (name.size() > 5 && name[0] == 'f' && name[1] == 'i' && name[2] == 'n' && name[3] == 'i' &&
        name[4] == 's' && name[5] == 'h')
      break;
    names.insert(name);
  }
  std::cout << names.size() << '\n';
}
