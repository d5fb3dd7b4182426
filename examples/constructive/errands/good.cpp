#include <cstdio>
#include <vector>

std::vector<int> after[100001];
int waiting[100001];

int main() {
  int n, m;
  scanf("%d %d", &n, &m);
  for (int u, v; m-- && scanf("%d %d", &u, &v) == 2;) {
    after[u].push_back(v);
    waiting[v]++;
  }
  std::vector<int> order;
  for (int v = 1; v <= n; v++)
    if (waiting[v] == 0) order.push_back(v);
  for (size_t i = 0; i < order.size(); i++)
    for (int v : after[order[i]])
      if (--waiting[v] == 0) order.push_back(v);
  for (int v : order) printf("%d ", v);
  puts("");
}
