// checker INPUT OUTPUT ANSWER, in testlib's protocol.
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

int reject(const std::string& why) {
  std::fprintf(stderr, "wrong answer %s\n", why.c_str());
  return 1;
}

int main(int, char** argv) {
  std::ifstream input(argv[1]), output(argv[2]);
  int n, m;
  input >> n >> m;
  std::vector<int> place(n + 1);
  for (int i = 1, errand; i <= n; i++) {
    if (!(output >> errand) || errand < 1 || errand > n)
      return reject("place " + std::to_string(i) + " has no errand");
    if (place[errand]) return reject("errand " + std::to_string(errand) + " is done twice");
    place[errand] = i;
  }
  if (std::string rest; output >> rest) return reject("there is more than an order");
  for (int u, v; input >> u >> v;)
    if (place[u] > place[v]) return reject(std::to_string(v) + " comes before " + std::to_string(u));
}
