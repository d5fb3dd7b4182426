#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

struct Road {
  int from, to;
  long long w;
};

int main() {
  const long long INF = 1e18, MOD = 1e9 + 7;
  int n, m;
  cin >> n >> m;
  vector<Road> roads;
  while (m--) {
    int u, v, w;
    cin >> u >> v >> w;
    roads.push_back({u, v, w});
    roads.push_back({v, u, w});
  }
  vector<long long> dist(n + 1, INF), ways(n + 1, 0), hops(n + 1, INF);
  dist[1] = 0;
  for (int round = 0; round < n; round++)
    for (Road r : roads) dist[r.to] = min(dist[r.to], dist[r.from] + r.w);

  vector<int> order;
  for (int v = 1; v <= n; v++) order.push_back(v);
  sort(order.begin(), order.end(), [&](int x, int y) { return dist[x] < dist[y]; });
  ways[1] = 1;
  hops[1] = 0;
  for (int v : order)
    for (Road r : roads)
      if (r.to == v && dist[r.from] + r.w == dist[v]) {
        ways[v] = (ways[v] + ways[r.from]) % MOD;
        hops[v] = min(hops[v], hops[r.from] + 1);
      }

  for (int v = 1; v <= n; v++) {
    if (dist[v] == INF)
      cout << -1 << endl;
    else
      cout << dist[v] << " " << ways[v] << " " << hops[v] << endl;
  }
}
