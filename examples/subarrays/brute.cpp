#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

int main() {
  int t;
  cin >> t;
  while (t--) {
    int n;
    long long k;
    cin >> n >> k;
    vector<long long> a(n);
    for (auto& x : a) cin >> x;
    long long total = 0;
    int longest = 0;
    for (int l = 0; l < n; l++) {
      long long sum = 0;
      for (int r = l; r < n; r++) {
        sum += a[r];
        if (sum == k) {
          total++;
          longest = max(longest, r - l + 1);
        }
      }
    }
    cout << total << " " << longest << endl;
  }
}
