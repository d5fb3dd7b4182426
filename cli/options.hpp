// The command line and lockstep.conf. Options are data, so that help, the manual page and completion
// all come from the same tables, and only options.cpp sees Boost.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep::cli {

struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Option {
  std::string_view name;   ///< as Boost spells it: "output,o"
  std::string_view value;  ///< its placeholder; empty for a switch
  std::string_view help;
  bool repeatable = false;

  std::string long_name() const { return std::string(name.substr(0, name.find(','))); }
};

/// Those that every command accepts.
std::span<const Option> shared_options();

/// False for the options that name a problem or describe separate programs: a library's pair has neither.
bool serves_pairs(const Option& option);

/// The getters throw UsageError, naming the option, for a value of the wrong form.
class Arguments {
 public:
  /// `elsewhere` are other commands' options, which lockstep.conf may hold too.
  static Arguments parse(const std::vector<std::string>& words, std::span<const Option> own,
                         std::span<const Option> elsewhere, bool use_conf);

  std::vector<std::string> positional;

  bool has(const std::string& name) const { return values_.contains(name); }
  /// Whether it is on the command line, rather than in lockstep.conf.
  bool is_flag(const std::string& name) const { return has(name) && values_.at(name).from_flag; }
  std::vector<std::string> list(const std::string& name) const;
  std::optional<std::string> text(const std::string& name) const;
  std::optional<uint64_t> number(const std::string& name, uint64_t least, uint64_t most) const;
  /// 90s, 10m, 8h; and "forever", which is infinite.
  std::optional<double> seconds(const std::string& name) const;
  std::optional<uint64_t> bytes(const std::string& name) const;
  /// The position of the value among the choices.
  std::optional<size_t> choice(const std::string& name, const std::vector<std::string_view>& choices) const;
  [[noreturn]] void reject(const std::string& name, const std::string& expected) const;

  /// As if it were on the command line.
  void add(const std::string& name, std::string word) {
    forget_default(name);
    values_[name].words.push_back(std::move(word));
    values_[name].from_flag = true;
  }
  /// Drops what lockstep.conf says of it.
  void forget_default(const std::string& name) {
    if (!is_flag(name)) values_.erase(name);
  }

 private:
  struct Value {
    std::vector<std::string> words;
    bool from_flag = false;
  };

  void read_conf(std::span<const Option> accepted, std::span<const Option> elsewhere);

  std::map<std::string, Value> values_;
};

/// The options in columns, for --help.
std::string describe(const std::string& title, std::span<const Option> options);

}  // namespace lockstep::cli
