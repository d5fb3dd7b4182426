#include <algorithm>
#include <cstdio>
#include <string>
using namespace std;

const int MAXN = 200005, MAXC = 1000005;
int len, M, H;

int readInt() {
  int c = getchar_unlocked(), sign = 1, x = 0;
  while (c != '-' && (c < '0' || c > '9')) c = getchar_unlocked();
  if (c == '-') sign = -1, c = getchar_unlocked();
  for (; c >= '0' && c <= '9'; c = getchar_unlocked()) x = x * 10 + (c - '0');
  return x * sign;
}

// Points (x, y) with 0 <= x < M and 0 <= y <= H.
struct Fenwick {
  int t[2005][3005];
  void add(int x, int y, int v) {
    for (int i = x + 1; i <= M; i += i & -i)
      for (int j = y + 1; j > 0; j -= j & -j) t[i][j] += v;
  }
  int corner(int x, int y) {
    int s = 0;
    for (int i = x + 1; i > 0; i -= i & -i)
      for (int j = y + 1; j <= H + 1; j += j & -j) s += t[i][j];
    return s;
  }
  // Points with x in [lo, hi] and height at least y.
  int count(int lo, int hi, int y) {
    lo = max(lo, 0), hi = min(hi, M - 1), y = max(y, 0);
    if (lo > hi || y > H) return 0;
    return corner(hi, y) - corner(lo - 1, y);
  }
} toRight, toLeft;

struct Cloud {
  short phase, width;
  bool live;
  bool operator==(const Cloud& o) const { return live == o.live && phase == o.phase && width == o.width; }
} want[MAXC], have[MAXC];

void put(const Cloud& c, int v) {
  toRight.add(c.phase, c.phase + c.width, v);
  toLeft.add(c.phase, M - 1 - c.phase + c.width, v);
}

// Changes reach the trees only when a query needs them.
struct Pending {
  int colour[MAXN];
  int size;
  bool queued[MAXC];
  void push(int c) {
    if (queued[c]) return;
    queued[c] = true;
    colour[size++] = c;
  }
  void flush() {
    while (size > 0) {
      int c = colour[--size];
      queued[c] = false;
      if (have[c] == want[c]) continue;
      if (have[c].live) put(have[c], -1);
      if (want[c].live) put(want[c], 1);
      have[c] = want[c];
    }
  }
} pending;

int main() {
  int n = readInt();
  len = readInt();
  M = 2 * len;
  H = M - 1 + len;
  string out;
  int flushedAt = -1;
  while (n--) {
    int kind = readInt(), T = readInt();
    int now = T % M;
    if (kind == 1) {
      int c = readInt(), l = readInt(), r = readInt(), d = readInt();
      int u = d == 1 ? l : M - l;
      want[c].phase = (u - now + M) % M;
      want[c].width = r - l;
      want[c].live = true;
      pending.push(c);
    } else if (kind == 2) {
      int l = readInt(), r = readInt(), ans = 0;
      if (T != flushedAt) pending.flush();
      flushedAt = T;
      for (int s : {now, now - M}) {
        ans += toRight.count(-s, r - s, l - s);
        ans += toLeft.count(max(len + 1, M - r) - s, M - 1 - s, l + s - 1);
      }
      out += to_string(ans);
      out += '\n';
    } else {
      int c = readInt();
      want[c].live = false;
      pending.push(c);
    }
  }
  fwrite(out.data(), 1, out.size(), stdout);
  return 0;
}
