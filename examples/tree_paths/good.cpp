#include <bits/stdc++.h>
using namespace std;
using ll = long long;

const int N = 100005;
const ll INF = 1e18;
const ll NONE = LLONG_MIN;

int n, q, timer;
vector<int> adj[N];
int par[N], sz[N], heavy[N], top[N], pos[N];
int dep[N];
ll a[N], flat[N];
ll sum[4 * N], mx[4 * N], tag[4 * N];

void measure(int u) {
  sz[u] = 1;
  for (int v : adj[u]) {
    if (v == par[u]) continue;
    par[v] = u;
    dep[v] = dep[u] + 1;
    measure(v);
    sz[u] += sz[v];
    if (sz[v] > sz[heavy[u]]) heavy[u] = v;
  }
}

void decompose(int u, int head) {
  top[u] = head;
  pos[u] = ++timer;
  flat[timer] = a[u];
  if (heavy[u]) decompose(heavy[u], head);
  for (int v : adj[u])
    if (v != par[u] && v != heavy[u]) decompose(v, v);
}

void put(int p, int len, ll x) {
  mx[p] = tag[p] = x;
  sum[p] = mx[p] * len;
}

void pull(int p) {
  sum[p] = sum[2 * p] + sum[2 * p + 1];
  mx[p] = max(mx[2 * p], mx[2 * p + 1]);
}

void push(int p, int l, int r) {
  if (tag[p] == NONE) return;
  int mid = (l + r) / 2;
  put(2 * p, mid - l + 1, tag[p]);
  put(2 * p + 1, r - mid, tag[p]);
  tag[p] = NONE;
}

void build(int p, int l, int r) {
  tag[p] = NONE;
  if (l == r) {
    sum[p] = mx[p] = flat[l];
    return;
  }
  int mid = (l + r) / 2;
  build(2 * p, l, mid);
  build(2 * p + 1, mid + 1, r);
  pull(p);
}

void update(int p, int l, int r, int lo, int hi, ll x) {
  if (hi < l || r < lo) return;
  if (tag[p] == x) return;  // nothing would change
  if (lo <= l && r <= hi) return put(p, r - l + 1, x);
  push(p, l, r);
  int mid = (l + r) / 2;
  update(2 * p, l, mid, lo, hi, x);
  update(2 * p + 1, mid + 1, r, lo, hi, x);
  pull(p);
}

// (sum, maximum)
pair<ll, ll> query(int p, int l, int r, int lo, int hi) {
  if (hi < l || r < lo) return {0, -INF};
  if (lo <= l && r <= hi) return {sum[p], mx[p]};
  push(p, l, r);
  int mid = (l + r) / 2;
  auto [s1, m1] = query(2 * p, l, mid, lo, hi);
  auto [s2, m2] = query(2 * p + 1, mid + 1, r, lo, hi);
  return {s1 + s2, max(m1, m2)};
}

pair<int, int> piece[40];

int split(int u, int v) {
  int k = 0;
  while (top[u] != top[v]) {
    if (dep[top[u]] < dep[top[v]]) swap(u, v);
    piece[k++] = {pos[top[u]], pos[u]};
    u = par[top[u]];
  }
  if (dep[u] > dep[v]) swap(u, v);
  piece[k++] = {pos[u], pos[v]};
  return k;
}

int main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  cin >> n >> q;
  for (int i = 1; i <= n; i++) cin >> a[i];
  for (int i = 1; i < n; i++) {
    int u, v;
    cin >> u >> v;
    adj[u].push_back(v);
    adj[v].push_back(u);
  }
  dep[1] = 1;
  measure(1);
  decompose(1, 1);
  build(1, 1, n);
  while (q--) {
    int op, u, v;
    cin >> op >> u;
    if (op == 1) {
      ll x;
      cin >> v >> x;
      for (int k = split(u, v); k--;) update(1, 1, n, piece[k].first, piece[k].second, x);
    } else if (op == 2) {
      cin >> v;
      ll total = 0;
      for (int k = split(u, v); k--;) total += query(1, 1, n, piece[k].first, piece[k].second).first;
      cout << total << '\n';
    } else {
      cout << query(1, 1, n, pos[u], pos[u] + sz[u] - 1).second << '\n';
    }
  }
}
