#include "generators/enumerator.hpp"

#include <utility>

#include "spec/big.hpp"

namespace lockstep::generators {
namespace {

/// Shards divide the subtrees at the first depth with this many choices above it, per shard.
constexpr Int kSubtreesPerShard = 256;

std::string class_of(std::string_view letters) {
  spec::Field field;
  field.alphabet = letters;
  return spec::class_text(field);
}

/// A range would hold only denormals, so these are the numbers a few whole steps from the simplest.
std::string real_choices(const spec::Field& field, Int level) {
  const spec::RealFormat format{field.type == &spec::kFloat};
  std::string list;
  for (Int step = 0; step <= level; ++step) {
    const double value =
        format.value(field.range.simplest()) + static_cast<double>(step % 2 == 0 ? -step / 2 : step / 2 + 1);
    list += (step == 0 ? "" : " or ") + field.name + " == \"" +
            format.text(field.range.clamp(format.rank(value))) + '"';
  }
  return list;
}

std::string big_bounds(const spec::Field& field, Int level) {
  namespace big = spec::big;
  const std::string simplest = field.least[0] != '-'      ? field.least
                               : field.greatest[0] == '-' ? field.greatest
                                                          : "0";
  const std::string low = big::sum(simplest, spec::to_string(-level));
  const std::string high = big::sum(simplest, spec::to_string(level));
  return big::compare(low, field.least) <= 0 && big::compare(high, field.greatest) >= 0
             ? ""
             : low + " <= " + field.name + " <= " + high;
}

}  // namespace

Enumerator::Enumerator(const spec::Spec& spec, uint64_t shard, uint64_t shards)
    : builder_(spec, spec::Walk::Mode::enumerate), shard_(shard), shards_(shards) {}

Int Enumerator::choose(Int count) {
  if (depth_ == path_.size())
    path_.push_back({probe_ != nullptr ? probe_->within({0, count - 1}) : 0, count});
  return path_[depth_++].taken;
}

size_t Enumerator::operation(spec::Walk& /*walk*/, const spec::Node& repeat) {
  return static_cast<size_t>(choose(repeat.operations.size()));
}
size_t Enumerator::pick(spec::Walk& /*walk*/, const spec::Field& /*field*/, size_t count) {
  return static_cast<size_t>(choose(count));
}

Int Enumerator::value(spec::Walk& /*walk*/, const spec::Field& field, const spec::Offer& offer,
                      int /*attempt*/) {
  if (!pool)
    return offer.range.low + offer.step * choose((offer.range.high - offer.range.low) / offer.step + 1);
  values_.clear();
  pool(field, offer.range, values_);
  return values_[static_cast<size_t>(choose(values_.size()))];
}

void Enumerator::text(spec::Walk& /*walk*/, const spec::Field& field, char* out, size_t length,
                      int /*attempt*/) {
  const size_t letters = pool ? std::min<size_t>(field.alphabet.size(), 2) : field.alphabet.size();
  for (size_t i = 0; i < length; ++i) out[i] = field.alphabet[static_cast<size_t>(choose(letters))];
}

/// A subtree belongs to the shard that its path hashes to. For another's, cuts the path to its root.
bool Enumerator::is_mine() {
  uint64_t hash = 0;
  Int subtrees = 1;
  size_t depth = 0;
  for (; depth < path_.size() && subtrees < kSubtreesPerShard * shards_; ++depth) {
    subtrees = spec::saturating_multiply(subtrees, path_[depth].count);
    hash = spec::Random(hash + static_cast<uint64_t>(path_[depth].taken)).next();
  }
  if (hash % shards_ == shard_) return true;
  path_.resize(depth);
  return false;
}

Enumerator::Step Enumerator::step(spec::Case& out) {
  if (done_) return Step::done;
  depth_ = 0;
  const bool valid = builder_.build(out, *this, 0);
  skipped_large_ |= builder_.too_large();
  const bool found = (shards_ == 1 || is_mine()) && valid;
  while (!path_.empty() && ++path_.back().taken == path_.back().count) path_.pop_back();
  done_ = path_.empty();
  return found ? Step::found : Step::dead_end;
}

bool Enumerator::next(spec::Case& out) {
  Step result = step(out);
  while (result == Step::dead_end) result = step(out);
  return result == Step::found;
}

double Enumerator::estimate(uint64_t seed, int probes) {
  constexpr double kBeyondHope = 1e30;
  const std::vector<Choice> saved = std::exchange(path_, {});
  const size_t limit = std::exchange(builder_.max_items, 10'000);
  spec::Random random(seed);
  probe_ = &random;
  spec::Case scratch;
  double total = 0;
  for (int probe = 0; probe < probes && total < kBeyondHope * probes; ++probe) {
    depth_ = 0;
    path_.clear();
    builder_.build(scratch, *this, 0);
    double leaves = builder_.too_large() ? kBeyondHope * probes : 1;
    for (const Choice& choice : path_)
      leaves = std::min(leaves * static_cast<double>(choice.count), kBeyondHope * probes);
    total += leaves;
  }
  probe_ = nullptr;
  path_ = saved;
  builder_.max_items = limit;
  return std::min(total / probes, kBeyondHope);
}

std::string bounds_at_level(const spec::Spec& spec, Int level) {
  std::string text;
  const auto say = [&](const std::string& condition) { text += (text.empty() ? "" : ", ") + condition; };
  const Roles roles(spec);
  for (const spec::Field& field : spec.fields) {
    if (roles[field.id].name != field.id) continue;
    // One condition serves every field of this name, so it must suit them all.
    spec::Range all = spec::kNoValues;
    spec::Range kept = spec::kNoValues;
    bool uniform = true;
    bool follows = true;
    for (const spec::Field& other : spec.fields) {
      if (other.name != field.name || other.range.empty()) continue;
      uniform &=
          other.type == field.type && other.decimals == field.decimals && other.alphabet == field.alphabet;
      const Role& role = roles[other.id];
      follows &= (role.kind == Role::Kind::position && other.range.low >= 0) || other.list_origin != kNone ||
                 other.text_length.driver != kNone;
      all.cover(other.range);
      kept.cover({other.range.clamp(other.range.simplest() - level),
                  other.range.clamp(other.range.simplest() + level)});
    }
    if (!uniform) continue;
    if (field.type->real) {
      say(real_choices(field, level));
      continue;
    }
    if (field.type == &spec::kBigInteger) {
      if (const std::string bounds = big_bounds(field, level); !bounds.empty()) say(bounds);
      continue;
    }
    if (field.is_string() && field.words.empty() && !field.is_patterned &&
        field.alphabet.size() > level + 1) {
      std::string letters = field.alphabet.substr(0, static_cast<size_t>(level) + 1);
      for (const char counted : field.counted) {
        if (letters.find(counted) == std::string::npos) letters += counted;
      }
      std::ranges::sort(letters);
      say(field.name + " in " + class_of(letters));
    }
    if (follows || (kept.low == all.low && kept.high == all.high)) continue;
    const std::string name = field.is_string() ? "|" + field.name + "|" : field.name;
    say((kept.low > all.low ? spec::to_string(kept.low, field.decimals) + " <= " : "") + name +
        " <= " + spec::to_string(kept.high, field.decimals));
  }
  return text;
}

}  // namespace lockstep::generators
