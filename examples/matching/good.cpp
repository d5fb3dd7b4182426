#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
  ios::sync_with_stdio(false);
  string s, p;
  cin >> s >> p;
  string both = p + '#' + s;
  vector<size_t> border(both.size());
  int count = 0;
  for (size_t i = 1; i < both.size(); i++) {
    size_t j = border[i - 1];
    while (j > 0 && both[i] != both[j]) j = border[j - 1];
    border[i] = j + (both[i] == both[j]);
    count += border[i] == p.size();
  }
  cout << count << '\n';
}
