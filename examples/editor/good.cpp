#include <stdio.h>
#include <string.h>

#define MAXP 100005
#define MAXT 300005
#define rep(i, a, b) for (int i = (a); i < (b); i++)

char p[MAXP], cmd[8];
char word[MAXT];
int m, fail[MAXP];
int go[MAXP][26];
// After the first i letters of the text: the automaton's state, and the matches so far.
int state[MAXT], found[MAXT];

void build() {
  rep(i, 1, m) {
    int j = fail[i];
    while (j && p[i] != p[j]) j = fail[j];
    fail[i + 1] = j + (p[i] == p[j]);
  }
  rep(i, 0, m + 1) {
    rep(c, 0, 26) {
      if (p[i] == 'a' + c)
        go[i][c] = i + 1;
      else
        go[i][c] = go[fail[i]][c];
    }
  }
}

int main() {
  int q, len = 0, cur = 0;
  scanf("%s %d", p, &q);
  m = strlen(p);
  build();
  while (q--) {
    scanf("%s", cmd);
    if (cmd[0] == 'T') {
      scanf("%s", word);
      for (char* c = word; *c; c++) {
        cur = go[cur][*c - 'a'];
        len++;
        state[len] = cur;
        found[len] = found[len - 1] + (cur == m);
      }
    } else if (cmd[0] == 'B') {
      int k;
      scanf("%d", &k);
      len -= k;
      cur = state[len];
    } else {
      printf("%d\n", found[len]);
    }
  }
  return 0;
}
