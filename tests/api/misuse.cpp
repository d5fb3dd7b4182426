// Compiles as it is; each value of MISUSE makes one mistake that the headers must explain.
#include "lockstep/pair.hpp"

struct Opaque {};
struct Side {
  explicit Side(int /*n*/) {}
};

auto pair = lockstep::Pair<Side, Side>("")
#if MISUSE == 1
                .on("op", [](auto&, auto) {})
#elif MISUSE == 2
                .on("op", [](auto&, const Opaque*) {})
#elif MISUSE == 3
                .on("op", [](auto&) { return Opaque(); })
#elif MISUSE == 4
                .construct("n", "m")
#elif MISUSE == 5
                .on(
                    "op", [](auto&) {}, [](auto&) { return 1; })
#endif
                .construct("n");
