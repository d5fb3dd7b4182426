#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;
typedef unsigned long long ull;

int main() {
  int n, m;
  scanf("%d %d", &n, &m);
  // black[x] stays empty (all white) until column x is first painted.
  vector<vector<bool>> black(m + 2);
  vector<ull> weight(n + 1);
  auto beauty = [&](int row) {
    int x = 0;
    while (!black[x + 1].empty() && black[x + 1][row]) x++;
    return x;
  };
  for (int step = 0; step < m; step++) {
    int op, l, r;
    ull v = 0;
    scanf("%d %d %d", &op, &l, &r);
    if (op != 4) scanf("%llu", &v);
    if (op <= 2) {
      black[v].resize(n + 1);
      for (int i = l; i <= r; i++) black[v][i] = op == 1;
    } else if (op == 3) {
      int least = m;
      for (int i = l; i <= r; i++) least = min(least, beauty(i));
      for (int i = l; i <= r; i++)
        if (beauty(i) == least) weight[i] += v;
    } else {
      ull sum = 0;
      for (int i = l; i <= r; i++) sum += weight[i];
      printf("%llu\n", sum);
    }
  }
}
