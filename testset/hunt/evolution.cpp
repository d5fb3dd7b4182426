#include "testset/hunt/evolution.hpp"

#include <cmath>
#include <set>

namespace lockstep::testset {
namespace {

struct MeterSettings {
  double volume;  ///< of the larger probe
  double noise;   ///< costs of this order say nothing about growth
};
constexpr MeterSettings kMeters[] = {{2000, 16}, {10'000, 1500}, {20'000, 512}};
constexpr double kProbeRatio = 4;
constexpr double kProbeSeconds = 0.25;
constexpr size_t kLeaders = 12;
constexpr size_t kMostOverruns = 4;

}  // namespace

Evolution::Evolution(Breeder& breeder, fuzz::Judge& judge, size_t engine, Meter meter)
    : breeder_(breeder),
      judge_(judge),
      runner_(
          judge.engine(engine, meter == Meter::edges ? runner::Variant::coverage : runner::Variant::plain)),
      meter_(meter),
      volume_(std::min(kMeters[static_cast<int>(meter)].volume, breeder.volume())),
      limits_(judge.limits(runner_.variant())),
      openings_(breeder.openings()),
      smaller_costs_(runner::kEdgeSlots) {
  std::ranges::reverse(openings_);
  std::vector<runner::Edge> costs;
  const auto tiny =
      meter == Meter::edges ? std::nullopt : breeder.input(breeder.scaled(breeder.uniform(), 2));
  if (tiny && judge.admits(*tiny) && measure(*tiny, costs) == runner::Status::ok)
    start_up_cost_ = costs[0].count;
  if (std::optional<Forecast> first = forecast(breeder.uniform()); first && !first->overran) {
    uniform_ = *first;
    admit(breeder.uniform(), std::move(*first));
    leaders_[0]->taken = true;
  }
  limits_.cpu_seconds = std::min(limits_.cpu_seconds, kProbeSeconds + 4 * last_seconds_);
}

runner::Status Evolution::measure(std::string_view input, std::vector<runner::Edge>& costs) {
  const runner::Outcome outcome =
      meter_ == Meter::edges ? runner_.run(input, limits_) : runner_.run_fresh(input, limits_);
  last_seconds_ = outcome.cpu_seconds;
  const auto reading =
      static_cast<uint32_t>(meter_ == Meter::time ? outcome.cpu_seconds * 1e6 : outcome.peak_memory >> 10);
  costs = meter_ == Meter::edges
              ? outcome.edges
              : std::vector<runner::Edge>{{0, std::max(reading, start_up_cost_ + 1) - start_up_cost_}};
  return outcome.status;
}

std::optional<Forecast> Evolution::forecast(const Profile& profile) {
  ++probes;
  std::vector<runner::Edge> costs[2];
  for (const int larger : {0, 1}) {
    const double volume = larger ? volume_ : std::max(volume_ / kProbeRatio, 2.0);
    const std::optional<std::string> input = breeder_.input(breeder_.scaled(profile, volume));
    if (!input || !judge_.admits(*input)) {
      if (larger) return std::nullopt;
      continue;
    }
    const runner::Status status = measure(*input, costs[larger]);
    if (status == runner::Status::time_limit || status == runner::Status::memory_limit)
      return Forecast{.overran = true};
    if (status != runner::Status::ok) return std::nullopt;
  }
  if (costs[0].empty()) costs[0] = costs[1];

  Forecast result;
  const double noise = kMeters[static_cast<int>(meter_)].noise;
  double largest = 0;
  for (const auto [edge, count] : costs[0]) smaller_costs_[edge] = count;
  for (const auto [edge, count] : costs[1]) {
    const double measured =
        std::log((count + noise) / (smaller_costs_[edge] + noise)) / std::log(kProbeRatio);
    // An edge that has run only a few times has crossed a threshold, rather than grown steeply.
    const double credible = std::min(3.0, 0.6 + std::log(count) / std::log(volume_ + 1));
    const double growth = std::clamp(measured, 0.0, credible);
    const double cost = count * std::pow(breeder_.volume() / volume_, growth);
    result.parts.emplace_back(edge, cost);
    result.total += cost;
    if (cost > largest) std::tie(largest, result.growth) = std::pair(cost, growth);
  }
  for (const runner::Edge& each : costs[0]) smaller_costs_[each.edge] = 0;
  return result;
}

const Profile& Evolution::parent() {
  spec::Random& random = breeder_.random;
  if (!champions_.empty() && random.one_in(2))
    return std::next(champions_.begin(), random.below(champions_.size()))->second.specimen->profile;
  return leaders_[random.below(1 + random.below(leaders_.size()))]->profile;
}

Profile Evolution::offspring() {
  if (!openings_.empty()) {
    Profile next = std::move(openings_.back());
    openings_.pop_back();
    return next;
  }
  if (leaders_.empty() || breeder_.random.one_in(6)) return breeder_.draw();
  const Profile& first = parent();
  return breeder_.random.one_in(6) ? breeder_.cross(first, parent()) : breeder_.mutate(first);
}

void Evolution::step() {
  Profile profile = offspring();
  std::optional<Forecast> result = forecast(profile);
  if (result && !result->overran) return admit(std::move(profile), std::move(*result));
  if (result && overruns_.size() < kMostOverruns) overruns_.push_back(std::move(profile));
}

void Evolution::admit(Profile profile, Forecast forecast) {
  const auto specimen = std::make_shared<Specimen>(Specimen{std::move(profile), std::move(forecast)});
  for (const auto& [edge, cost] : specimen->forecast.parts) {
    Champion& champion = champions_[edge];
    if (cost > 1.02 * champion.cost) champion = {cost, specimen};
  }
  const double total = specimen->forecast.total;
  const auto place =
      std::ranges::find_if(leaders_, [&](const auto& other) { return other->forecast.total <= total; });
  // An equal forecast means an edit that changed nothing.
  if (place != leaders_.end() && (*place)->forecast.total == total) return;
  leaders_.insert(place, specimen);
  if (leaders_.size() > kLeaders) leaders_.pop_back();
}

std::optional<Profile> Evolution::take_overrun() {
  if (overruns_.empty()) return std::nullopt;
  Profile first = std::move(overruns_.front());
  overruns_.pop_front();
  return first;
}

std::optional<Specimen> Evolution::take_leader(double least) {
  for (const auto& leader : leaders_) {
    if (leader->forecast.total > least && !std::exchange(leader->taken, true)) return *leader;
  }
  return std::nullopt;
}

std::optional<Profile> Evolution::take_champion() {
  Champion* best = nullptr;
  for (auto& [edge, champion] : champions_) {
    if (!champion.specimen->taken && (best == nullptr || champion.cost > best->cost)) best = &champion;
  }
  if (best == nullptr) return std::nullopt;
  best->specimen->taken = true;
  return best->specimen->profile;
}

std::vector<Profile> Evolution::stressors(size_t count) const {
  std::map<uint32_t, double> reached(uniform_.parts.begin(), uniform_.parts.end());
  const auto gain = [&](const Specimen& specimen) {
    double sum = 0;
    for (const auto& [edge, cost] : specimen.forecast.parts) {
      const double best = champions_.at(edge).cost;
      if (best >= breeder_.volume() / 16)
        sum += std::max(0.0, std::pow(cost / best, 2) - std::pow(reached[edge] / best, 2));
    }
    return sum;
  };
  std::vector<Profile> chosen;
  while (chosen.size() < count) {
    const Specimen* best = nullptr;
    double most = 0.25;
    std::set<const Specimen*> seen;
    for (const auto& [edge, champion] : champions_) {
      const double own = seen.insert(champion.specimen.get()).second ? gain(*champion.specimen) : 0;
      if (own > most) std::tie(most, best) = std::pair(own, champion.specimen.get());
    }
    if (best == nullptr) break;
    chosen.push_back(best->profile);
    for (const auto& [edge, cost] : best->forecast.parts) reached[edge] = std::max(reached[edge], cost);
  }
  return chosen;
}

}  // namespace lockstep::testset
