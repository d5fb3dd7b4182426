// Evolves patterns at two small sizes, and ranks them by what their cost would be at full size. Each
// edge of the program is extrapolated on its own, so a quadratic loop shows long before it outweighs
// the reading of the input; and each edge keeps its own champion, as in PerfFuzz.
#pragma once

#include <deque>
#include <map>

#include "fuzz/judge/judge.hpp"
#include "testset/hunt/breeder.hpp"

namespace lockstep::testset {

enum class Meter { edges, time, memory };

struct Forecast {
  bool overran = false;  ///< too slow to measure even at the small size
  double total = 0;      ///< in edges, microseconds or kilobytes
  double growth = 0;     ///< the exponent of the largest part
  std::vector<std::pair<uint32_t, double>> parts;
};

struct Specimen {
  Profile profile;
  Forecast forecast;
  bool taken = false;
};

/// It keeps references to the breeder and the judge. Throws Interrupted.
class Evolution {
 public:
  Evolution(Breeder& breeder, fuzz::Judge& judge, size_t engine, Meter meter);

  /// Tries one more pattern.
  void step();
  /// Nothing if the pattern gives no valid input, or the program crashes on it.
  std::optional<Forecast> forecast(const Profile& profile);

  /// These three hand out each pattern once. The leader must have a forecast above `least`.
  std::optional<Profile> take_overrun();
  std::optional<Specimen> take_leader(double least);
  std::optional<Profile> take_champion();
  /// At most `count` patterns that together drive the most edges furthest beyond the uniform input.
  std::vector<Profile> stressors(size_t count) const;

  const Forecast& uniform() const { return uniform_; }
  double probe_volume() const { return volume_; }
  uint64_t probes = 0;

 private:
  struct Champion {
    double cost = 0;
    std::shared_ptr<Specimen> specimen;
  };

  runner::Status measure(std::string_view input, std::vector<runner::Edge>& costs);
  Profile offspring();
  const Profile& parent();
  void admit(Profile profile, Forecast forecast);

  Breeder& breeder_;
  fuzz::Judge& judge_;
  runner::Runner& runner_;
  Meter meter_;
  double volume_;
  runner::Limits limits_;
  double last_seconds_ = 0;
  uint32_t start_up_cost_ = 0;
  Forecast uniform_;
  std::vector<Profile> openings_;
  std::deque<Profile> overruns_;
  std::vector<std::shared_ptr<Specimen>> leaders_;  ///< by falling forecast
  std::map<uint32_t, Champion> champions_;
  std::vector<uint32_t> smaller_costs_;  ///< per edge; all zero between forecasts
};

}  // namespace lockstep::testset
