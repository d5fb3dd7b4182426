#include <cstdio>
#include <set>

int main() {
  int q;
  scanf("%d", &q);
  std::set<int> members;
  while (q--) {
    int op, x;
    scanf("%d %d", &op, &x);
    if (op == 1) {
      members.insert(x);
    } else {
      auto it = members.lower_bound(x);
      printf("%d\n", it == members.end() ? -1 : *it);
    }
  }
}
