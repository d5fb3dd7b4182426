#include <iostream>
#include <string>
using namespace std;

int main() {
  ios::sync_with_stdio(false);
  string s, p;
  cin >> s >> p;
  int n = s.size(), m = p.size(), count = 0;
  for (int i = 0; i + m <= n; i++) {
    int j = 0;
    while (j < m && s[i + j] == p[j]) j++;
    if (j == m) count++;
  }
  cout << count << '\n';
}
