#include <cstdio>

// 0 for a root, which is the least vertex of its component.
int parent[100005];

int find(int v) { return parent[v] ? find(parent[v]) : v; }

void unite(int u, int v) {
  u = find(u);
  v = find(v);
  if (u < v) parent[v] = u;
  if (v < u) parent[u] = v;
}

int main() {
  int n, q;
  scanf("%d %d", &n, &q);
  while (q--) {
    int op, u, v;
    scanf("%d %d", &op, &u);
    if (op == 1) {
      scanf("%d", &v);
      unite(u, v);
    } else {
      printf("%d\n", find(u));
    }
  }
}
