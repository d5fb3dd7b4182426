#include <cstdio>

struct Node {
  int key;
  Node *left, *right;
};
Node* root;

void insert(int x) {
  Node** at = &root;
  while (*at && (*at)->key != x) at = x < (*at)->key ? &(*at)->left : &(*at)->right;
  if (!*at) *at = new Node{x, nullptr, nullptr};
}

int successor(int x) {
  int best = -1;
  for (Node* at = root; at;) {
    if (at->key >= x) {
      best = at->key;
      at = at->left;
    } else {
      at = at->right;
    }
  }
  return best;
}

int main() {
  int q;
  scanf("%d", &q);
  while (q--) {
    int op, x;
    scanf("%d %d", &op, &x);
    if (op == 1)
      insert(x);
    else
      printf("%d\n", successor(x));
  }
}
