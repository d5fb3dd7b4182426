#include <algorithm>
#include <iostream>
#include <numeric>
#include <vector>
using namespace std;

long long k;
vector<long long> block;

// Sum of the first cnt entries: whole blocks hold 0..whole-1 in some order.
long long firstSum(long long cnt) {
  long long whole = cnt / k * k;
  long long s = whole * (whole - 1) / 2;
  for (long long i = whole; i < cnt; i++) s += whole + block[i - whole];
  return s;
}

int main() {
  int q;
  cin >> q >> k;
  block.resize(k);
  iota(block.begin(), block.end(), 0LL);
  while (q--) {
    long long op, a, b;
    cin >> op >> a;
    if (op == 1) {
      rotate(block.begin(), block.begin() + a % k, block.end());
    } else if (op == 2) {
      cin >> b;
      swap(block[a], block[b]);
    } else {
      cin >> b;
      cout << firstSum(b + 1) - firstSum(a) << "\n";
    }
  }
}
