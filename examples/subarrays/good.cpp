#include <bits/stdc++.h>
using namespace std;
#define all(v) (v).begin(), (v).end()
typedef long long i64;

static char buf[1 << 22];
char* at = buf;

i64 readNum() {
  while (*at && *at < '-') at++;
  bool neg = *at == '-';
  if (neg) at++;
  i64 x = 0;
  while (*at >= '0') x = x * 10 + (*at++ - '0');
  return neg ? -x : x;
}

const int N = 200005;
i64 pre[N];
// By the rank of a prefix sum. An entry counts only if it is stamped with the current test.
int cnt[N], firstAt[N];
int stamp[N];

void solve(int test) {
  int n = readNum();
  i64 k = readNum();
  for (int i = 1; i <= n; i++) pre[i] = pre[i - 1] + readNum();
  if (llabs(k) > n * 1000000000LL) {
    puts("0 0");
    return;
  }
  vector<i64> keys(pre, pre + n + 1);
  sort(all(keys));
  keys.erase(unique(all(keys)), keys.end());
  i64 total = 0;
  int longest = 0;
  for (int i = 0; i <= n; i++) {
    size_t j = lower_bound(all(keys), pre[i] - k) - keys.begin();
    if (j < keys.size() && keys[j] == pre[i] - k && stamp[j] == test) {
      total += cnt[j];
      longest = max(longest, i - firstAt[j]);
    }
    j = lower_bound(all(keys), pre[i]) - keys.begin();
    if (stamp[j] != test) {
      stamp[j] = test;
      cnt[j] = 0;
      firstAt[j] = -1;
    }
    cnt[j]++;
    if (firstAt[j] < 0) firstAt[j] = i;
  }
  cout << total << ' ' << longest << '\n';
}

int main() {
  fread(buf, 1, sizeof buf - 1, stdin);
  int t = readNum();
  for (int test = 1; test <= t; test++) solve(test);
}
