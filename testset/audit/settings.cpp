#include "testset/audit/settings.hpp"

#include <fmt/format.h>

#include "runner/files.hpp"

namespace lockstep::testset::audit {

Setting Setting::load(const Path& file) try {
  return {is_taken(file) ? YAML::Load(runner::read_file(file)) : YAML::Node(), file, ""};
} catch (const YAML::Exception& error) {
  throw std::runtime_error(
      fmt::format("{}:{}: not YAML ({}); look for a tab, a no-break space, or a line that ends in CR alone",
                  file.string(), error.mark.line + 1, error.msg));
}

void Setting::reject(const std::string& cause) const {
  throw std::runtime_error(fmt::format("{}:{}: {} {}", file_.string(), *this ? node_.Mark().line + 1 : 1,
                                       key_.empty() ? "the file" : key_, cause));
}

Setting Setting::operator[](const std::string& key) const {
  if (*this && !is_map()) reject("must be a map of keys");
  return {*this ? node_[key] : YAML::Node(), file_, key_.empty() ? key : key_ + "." + key};
}

std::vector<std::string> Setting::keys() const {
  std::vector<std::string> all;
  if (!*this) return all;
  if (!is_map()) reject("must be a map of keys");
  for (const auto& entry : node_) all.push_back(entry.first.Scalar());
  return all;
}

std::string Setting::text() const {
  if (*this && !node_.IsScalar()) reject("must be a single value");
  return *this ? node_.Scalar() : "";
}

Words Setting::words() const {
  Words all;
  if (*this && node_.IsSequence()) {
    for (const YAML::Node& item : node_) all.push_back(Setting(item, file_, key_).text());
    return all;
  }
  const std::string whole = text();
  for (std::string_view rest = whole, word; !(word = runner::take_token(rest)).empty();)
    all.emplace_back(word);
  return all;
}

std::optional<double> Setting::number() const {
  constexpr double kLargest = 1e6;
  if (!*this) return std::nullopt;
  const double value = runner::finite_number(text()).value_or(0);
  if (value <= 0 || value > kLargest) reject("must be a number above 0, and at most a million");
  return value;
}

}  // namespace lockstep::testset::audit
