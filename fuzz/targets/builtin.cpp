#include "fuzz/targets/builtin.hpp"

#include "fuzz/targets/beauty.hpp"
#include "fuzz/targets/candy.hpp"
#include "fuzz/targets/rotation.hpp"

namespace lockstep::embedded {
std::string_view rotation_spec();
std::string_view rotation_bundle();
std::string_view rotation_seeds();
std::string_view rotation_samples();
std::string_view candy_spec();
std::string_view candy_bundle();
std::string_view candy_seeds();
std::string_view candy_samples();
std::string_view beauty_spec();
std::string_view beauty_bundle();
std::string_view beauty_seeds();
std::string_view beauty_samples();
}  // namespace lockstep::embedded

namespace lockstep::fuzz {
namespace {

using Embedded = std::string_view (*)();

/// The spec reads the input, so the oracle shares neither the engine's reader nor its writer.
template <class Problem, Embedded kSpec>
void solve_naively(std::string_view input, std::string& output) {
  static const Spec spec(kSpec());
  output.clear();
  for (const uint64_t answer : Problem::ask_oracle(spec.read(input))) {
    output.append(std::to_string(answer)).push_back('\n');
  }
}

/// JoinSeeds.cmake ends each case with a form feed.
template <Embedded kSeeds>
std::vector<std::string> split_seeds() {
  std::vector<std::string> seeds;
  std::string_view rest = kSeeds();
  for (size_t end = 0; (end = rest.find('\f')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
    seeds.emplace_back(rest.substr(0, end));
  }
  return seeds;
}

}  // namespace

std::span<const Builtin> builtins() {
  using namespace embedded;
  static const Builtin all[] = {
      {"rotation", rotation_spec(), rotation_bundle(),
       [](std::string_view input, std::string& output) { engines::rotation::solve_text(input, output); },
       solve_naively<Rotation, rotation_spec>, split_seeds<rotation_seeds>, split_seeds<rotation_samples>},
      {"candy", candy_spec(), candy_bundle(),
       [](std::string_view input, std::string& output) { engines::candy::solve_text(input, output); },
       solve_naively<Candy, candy_spec>, split_seeds<candy_seeds>, split_seeds<candy_samples>},
      {"beauty", beauty_spec(), beauty_bundle(),
       [](std::string_view input, std::string& output) { engines::beauty::solve_text(input, output); },
       solve_naively<Beauty, beauty_spec>, split_seeds<beauty_seeds>, split_seeds<beauty_samples>},
  };
  return all;
}

}  // namespace lockstep::fuzz
