#include <iostream>
#include <string>
using namespace std;

int main() {
  string p, text;
  int q;
  cin >> p >> q;
  while (q--) {
    string cmd;
    cin >> cmd;
    if (cmd == "TYPE") {
      string t;
      cin >> t;
      text += t;
    } else if (cmd == "BACK") {
      int k;
      cin >> k;
      while (k--) text.pop_back();
    } else {
      int count = 0;
      for (size_t i = 0; i + p.size() <= text.size(); i++)
        if (text.substr(i, p.size()) == p) count++;
      cout << count << endl;
    }
  }
}
