#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  int n, q;
  scanf("%d %d", &n, &q);
  std::vector<int> parent(n + 1);
  std::iota(parent.begin(), parent.end(), 0);
  auto find = [&](int v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
  };
  while (q--) {
    int op, u, v;
    scanf("%d %d", &op, &u);
    u = find(u);
    if (op == 1) {
      scanf("%d", &v);
      v = find(v);
      parent[u] = parent[v] = u < v ? u : v;
    } else {
      printf("%d\n", u);
    }
  }
}
