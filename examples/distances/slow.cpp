#include <cstdio>
#include <cstring>
#include <queue>
#include <vector>
using namespace std;

const int N = 50005;
vector<pair<int, int>> adj[N];
long long dist[N];
bool queued[N];

void spfa(int source) {
  memset(dist, 0x3f, sizeof dist);
  dist[source] = 0;
  queue<int> todo;
  todo.push(source);
  while (!todo.empty()) {
    int u = todo.front();
    todo.pop();
    queued[u] = false;
    for (auto [v, w] : adj[u]) {
      if (dist[u] + w >= dist[v]) continue;
      dist[v] = dist[u] + w;
      if (!queued[v]) todo.push(v);
      queued[v] = true;
    }
  }
}

int main() {
  int n, m;
  scanf("%d %d", &n, &m);
  for (int i = 0; i < m; i++) {
    int u, v, w;
    scanf("%d %d %d", &u, &v, &w);
    adj[u].push_back({v, w});
    adj[v].push_back({u, w});
  }
  spfa(1);
  for (int v = 1; v <= n; v++) printf("%lld\n", dist[v]);
}
