#include <algorithm>
#include <cstdio>

int parent[200001], size[200001];

int find(int v) {
  while (parent[v] != v) v = parent[v] = parent[parent[v]];
  return v;
}

void solve() {
  int n, m;
  scanf("%d %d", &n, &m);
  for (int v = 1; v <= n; v++) parent[v] = v, size[v] = 0;
  for (int u, v; m-- && scanf("%d %d", &u, &v) == 2;) parent[find(u)] = find(v);
  int groups = 0;
  int largest = 0;
  for (int v = 1; v <= n; v++) {
    groups += parent[v] == v;
    largest = std::max(largest, ++size[find(v)]);
  }
  printf("%d %d\n", groups, largest);
}

int main() {
  int t;
  for (scanf("%d", &t); t--;) solve();
}
