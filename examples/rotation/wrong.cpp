#include <algorithm>
#include <cstdio>
using namespace std;
typedef long long ll;

const int MAXK = 1000005;
int K, off;
ll total;

struct Block {
  ll tree[MAXK];
  int a[MAXK];
  void init() {
    for (int i = 0; i < K; i++) a[i] = i;
    for (int i = 1; i <= K; i++) {
      tree[i] += i - 1;
      int j = i + (i & -i);
      if (j <= K) tree[j] += tree[i];
    }
  }
  void assign(int i, int v) {
    int d = v - a[i];
    a[i] = v;
    for (i++; i <= K; i += i & -i) tree[i] += d;
  }
  ll pre(int i) {
    ll s = 0;
    for (; i > 0; i -= i & -i) s += tree[i];
    return s;
  }
} blk;

ll inBlock(int l, int r) {
  int base = l / K * K;
  int x = l - base + off, y = r - base + 1 + off;
  if (x >= K) x -= K;
  if (y > K) y -= K;
  ll res = (ll)base * (r - l + 1);
  if (x < y) return res + blk.pre(y) - blk.pre(x);
  return res + total - blk.pre(x) + blk.pre(y);
}

ll single(int p) {
  int i = p % K + off;
  if (i > K) i -= K;
  return p / K * K + blk.a[i];
}

ll query(int l, int r) {
  if (l == r) return single(l);
  if (l / K == r / K) return inBlock(l, r);
  ll from = (l + K - 1) / K * K, to = (r + 1) / K * K;
  ll res = (from + to - 1) * (to - from) / 2;
  if (l < from) res += inBlock(l, from - 1);
  if (to <= r) res += inBlock(to, r);
  return res;
}

int main() {
  int q;
  scanf("%d %d", &q, &K);
  total = (ll)K * (K - 1) / 2;
  blk.init();
  while (q--) {
    int op, x, y;
    scanf("%d %d", &op, &x);
    if (op == 1) {
      off = (off + x) % K;
    } else if (op == 2) {
      scanf("%d", &y);
      x = (x + off) % K;
      y = (y + off) % K;
      int u = blk.a[x], v = blk.a[y];
      blk.assign(x, v);
      blk.assign(y, u);
    } else {
      scanf("%d", &y);
      printf("%lld\n", query(x, y));
    }
  }
  return 0;
}
