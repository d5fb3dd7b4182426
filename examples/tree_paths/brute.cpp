#include <algorithm>
#include <iostream>
#include <vector>
using namespace std;

vector<vector<int>> adj;
vector<long long> a;

// Appends the path from u to the goal, if it lies this way.
bool walk(int u, int from, int goal, vector<int>& path) {
  path.push_back(u);
  if (u == goal) return true;
  for (int v : adj[u])
    if (v != from && walk(v, u, goal, path)) return true;
  path.pop_back();
  return false;
}

long long largest(int u, int from) {
  long long best = a[u];
  for (int v : adj[u])
    if (v != from) best = max(best, largest(v, u));
  return best;
}

int main() {
  int n, q;
  cin >> n >> q;
  adj.resize(n + 1);
  a.resize(n + 1);
  for (int i = 1; i <= n; i++) cin >> a[i];
  for (int i = 1; i < n; i++) {
    int u, v;
    cin >> u >> v;
    adj[u].push_back(v);
    adj[v].push_back(u);
  }
  while (q--) {
    int op, u, v = 1;
    cin >> op >> u;
    if (op != 3) cin >> v;
    vector<int> path;
    walk(u, 0, v, path);
    if (op == 1) {
      long long x;
      cin >> x;
      for (int w : path) a[w] = x;
    } else if (op == 2) {
      long long total = 0;
      for (int w : path) total += a[w];
      cout << total << endl;
    } else {
      cout << largest(u, u == 1 ? 0 : path[1]) << endl;
    }
  }
}
