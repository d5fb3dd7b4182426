#include <algorithm>
#include <iostream>
#include <queue>
#include <set>
#include <vector>
using namespace std;
typedef unsigned long long ull;
typedef pair<int, int> pii;

const int MAXN = 300005, INF = 1e9;

struct Heap {
  priority_queue<int, vector<int>, greater<int>> in, out;
  int top() {
    if (!out.empty() && in.top() == out.top()) in.pop(), out.pop();
    return in.empty() ? INF : in.top();
  }
};

// own: least column that is white on the whole node; mn, cnt: minimum within the subtree.
struct Node {
  int own, mn, cnt, len;
  ull sum, tagAll;
  ull tagMin;
} t[MAXN * 4];

int n, m;
vector<Heap> heaps;
vector<set<pii>> white;

int below(int p) { return t[p].len == 1 ? INF : min(t[2 * p].mn, t[2 * p + 1].mn); }

void pull(int p) {
  int b = below(p);
  if (t[p].own <= b) {
    t[p].mn = t[p].own;
    t[p].cnt = t[p].len;
  } else {
    t[p].mn = b;
    t[p].cnt = 0;
    for (int c : {2 * p, 2 * p + 1})
      if (t[c].mn == b) t[p].cnt += t[c].cnt;
  }
  if (t[p].len > 1) t[p].sum = t[2 * p].sum + t[2 * p + 1].sum;
}

void addAll(int p, ull v) {
  t[p].sum += v * t[p].len;
  t[p].tagAll += v;
}

void addMin(int p, ull v) {
  if (t[p].own == t[p].mn) return addAll(p, v);
  t[p].sum += v * t[p].cnt;
  t[p].tagMin += v;
}

void push(int p) {
  if (t[p].len == 1) return;
  for (int c : {2 * p, 2 * p + 1}) {
    if (t[p].tagAll) addAll(c, t[p].tagAll);
    if (t[p].tagMin && t[c].mn == t[p].mn) addMin(c, t[p].tagMin);
  }
  t[p].tagAll = t[p].tagMin = 0;
}

void build(int p, int l, int r) {
  t[p].own = t[p].mn = INF;
  t[p].cnt = t[p].len = r - l + 1;
  if (l == r) return;
  int mid = (l + r) / 2;
  build(2 * p, l, mid);
  build(2 * p + 1, mid + 1, r);
}

void mark(int p, int l, int r, int a, int b, int x, bool add) {
  push(p);
  if (a <= l && r <= b) {
    (add ? heaps[p].in : heaps[p].out).push(x);
    t[p].own = heaps[p].top();
  } else {
    int mid = (l + r) / 2;
    if (a <= mid) mark(2 * p, l, mid, a, b, x, add);
    if (b > mid) mark(2 * p + 1, mid + 1, r, a, b, x, add);
  }
  pull(p);
}

int rangeMin(int p, int l, int r, int a, int b) {
  if (a <= l && r <= b) return t[p].mn;
  int mid = (l + r) / 2, res = t[p].own;
  if (a <= mid) res = min(res, rangeMin(2 * p, l, mid, a, b));
  if (b > mid) res = min(res, rangeMin(2 * p + 1, mid + 1, r, a, b));
  return res;
}

void rangeAdd(int p, int l, int r, int a, int b, int cap, int least, ull v) {
  if (a <= l && r <= b) {
    if (cap == least)
      addAll(p, v);
    else if (t[p].mn == least)
      addMin(p, v);
    return;
  }
  push(p);
  cap = min(cap, t[p].own);
  int mid = (l + r) / 2;
  if (a <= mid) rangeAdd(2 * p, l, mid, a, b, cap, least, v);
  if (b > mid) rangeAdd(2 * p + 1, mid + 1, r, a, b, cap, least, v);
  pull(p);
}

ull rangeSum(int p, int l, int r, int a, int b) {
  if (a <= l && r <= b) return t[p].sum;
  push(p);
  int mid = (l + r) / 2;
  ull res = 0;
  if (a <= mid) res += rangeSum(2 * p, l, mid, a, b);
  if (b > mid) res += rangeSum(2 * p + 1, mid + 1, r, a, b);
  return res;
}

// Intervals are stored as (right end, left end).
void insertWhite(int x, int l, int r) {
  white[x].insert({r, l});
  mark(1, 1, n, l, r, x, true);
}

void paint(int x, int l, int r, bool black) {
  set<pii>& s = white[x];
  auto it = s.lower_bound(pii(l, 0));
  if (!black && it != s.end() && it->second <= l && r <= it->first) return;
  int lo = l, hi = r;
  while (it != s.end() && it->second <= r) {
    lo = min(lo, it->second);
    hi = max(hi, it->first);
    mark(1, 1, n, it->second, it->first, x, false);
    it = s.erase(it);
  }
  if (black) {
    if (lo < l) insertWhite(x, lo, l - 1);
    if (hi > r) insertWhite(x, r + 1, hi);
  } else {
    insertWhite(x, lo, hi);
  }
}

int main() {
  ios::sync_with_stdio(false);
  cin.tie(nullptr);
  cin >> n >> m;
  int cols = min(m, 150000), leaves = 1;
  while (leaves < n) leaves *= 2;
  heaps.resize(2 * leaves);
  white.resize(cols + 1);
  build(1, 1, n);
  for (int x = 1; x <= cols; x++) insertWhite(x, 1, n);
  for (int i = 0; i < m; i++) {
    int op, l, r;
    cin >> op >> l >> r;
    if (op <= 2) {
      int x;
      cin >> x;
      paint(x, l, r, op == 1);
    } else if (op == 3) {
      ull v;
      cin >> v;
      rangeAdd(1, 1, n, l, r, INF, rangeMin(1, 1, n, l, r), v);
    } else {
      cout << rangeSum(1, 1, n, l, r) << '\n';
    }
  }
  return 0;
}
