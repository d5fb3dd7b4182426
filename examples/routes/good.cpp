#include <cstdio>
#include <functional>
#include <queue>
#include <vector>
using namespace std;
typedef long long ll;
typedef pair<ll, int> Item;

const int MAXN = 100005, MAXM = 200005, MOD = 1000000007;
const ll INF = 0x3f3f3f3f3f3f3f3f;

struct Edge {
  int to, next, w;
} e[2 * MAXM];
int head[MAXN], edges;
ll dist[MAXN];
int ways[MAXN], hops[MAXN];

void addEdge(int u, int v, int w) {
  e[++edges] = {v, head[u], w};
  head[u] = edges;
}

void dijkstra(int n) {
  for (int i = 1; i <= n; i++) dist[i] = INF;
  dist[1] = 0;
  ways[1] = 1;
  priority_queue<Item, vector<Item>, greater<Item> > pq;
  pq.push(Item(0, 1));
  while (!pq.empty()) {
    ll d = pq.top().first;
    int u = pq.top().second;
    pq.pop();
    if (d != dist[u]) continue;
    for (int i = head[u]; i; i = e[i].next) {
      int v = e[i].to;
      ll nd = d + e[i].w;
      if (nd < dist[v]) {
        dist[v] = nd;
        ways[v] = ways[u];
        hops[v] = hops[u] + 1;
        pq.push(Item(nd, v));
      } else if (nd == dist[v]) {
        ways[v] = (ways[v] + ways[u]) % MOD;
        if (hops[u] + 1 < hops[v]) hops[v] = hops[u] + 1;
      }
    }
  }
}

int main() {
  int n, m;
  scanf("%d %d", &n, &m);
  for (int i = 0; i < m; i++) {
    int u, v, w;
    scanf("%d %d %d", &u, &v, &w);
    addEdge(u, v, w);
    addEdge(v, u, w);
  }
  dijkstra(n);
  for (int i = 1; i <= n; i++) {
    if (dist[i] == INF)
      puts("-1");
    else
      printf("%lld %d %d\n", dist[i], ways[i], hops[i]);
  }
  return 0;
}
