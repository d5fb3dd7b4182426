#include <cstdio>
#include <utility>

int a[100005];

void quicksort(int l, int r) {
  if (l >= r) return;
  int pivot = a[l], i = l, j = r;
  while (i <= j) {
    while (a[i] < pivot) i++;
    while (a[j] > pivot) j--;
    if (i <= j) std::swap(a[i++], a[j--]);
  }
  quicksort(l, j);
  quicksort(i, r);
}

int main() {
  int n;
  scanf("%d", &n);
  for (int i = 0; i < n; i++) scanf("%d", &a[i]);
  quicksort(0, n - 1);
  for (int i = 0; i < n; i++) printf("%d%c", a[i], i + 1 < n ? ' ' : '\n');
}
