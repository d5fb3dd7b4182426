// A spec, and its valid inputs as structured values. docs/library.md is the guide.
#pragma once

#include <iosfwd>
#include <memory>
#include <stdexcept>

#include "lockstep/detail/values.hpp"

namespace lockstep {
namespace spec {
struct Case;
struct Spec;
}  // namespace spec

/// A mistake in a spec, in an input, or in how a pair is defined. It is never a finding.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The largest cases to generate.
enum class Size {
  tiny,    ///< a few rows, and small values
  small,   ///< about 20 rows, and values of any size
  wide,    ///< also few rows with dimensions of any size
  medium,  ///< hundreds of rows
  large,   ///< thousands
  max,     ///< whatever the spec allows
};

/// One line of a case, which must outlive it.
class Line {
 public:
  Line(const spec::Spec& spec, const spec::Case& input, std::size_t row)
      : spec_(&spec), case_(&input), row_(row) {}

  /// Empty unless the line is an operation.
  std::string_view label() const;
  bool has(std::string_view field) const;
  /// Throws Error if the line has no such field, or the field's range does not fit T.
  template <class T>
  T get(std::string_view field) const {
    return detail::convert<T>(value(field, detail::type_of<T>()));
  }

 private:
  detail::Value value(std::string_view field, const detail::Type& type) const;

  const spec::Spec* spec_;
  const spec::Case* case_;
  std::size_t row_;
};

/// One valid input. It is immutable, and cheap to copy.
class Case {
 public:
  Case(std::shared_ptr<const spec::Spec> spec, std::shared_ptr<const spec::Case> input)
      : spec_(std::move(spec)), case_(std::move(input)) {}

  std::vector<Line> lines() const;
  /// The lines that have a label.
  std::vector<Line> operations() const;
  /// A field outside any repeat; or, as a std::vector, all the values of a field inside one.
  template <class T>
  T get(std::string_view field) const {
    return detail::convert<T>(value(field, detail::type_of<T>()));
  }
  /// In the judge's format.
  std::string text() const;

 private:
  friend struct Internals;
  detail::Value value(std::string_view field, const detail::Type& type) const;

  std::shared_ptr<const spec::Spec> spec_;
  std::shared_ptr<const spec::Case> case_;
};

std::ostream& operator<<(std::ostream& out, const Case& input);

class Spec {
 public:
  /// Throws Error, with the line and a caret. The text may be indented as a whole.
  explicit Spec(std::string_view text);

  /// Throws Error, naming the line and the condition that it breaks.
  Case read(std::string_view text) const;

 private:
  friend struct Internals;

  std::shared_ptr<const spec::Spec> spec_;
};

}  // namespace lockstep
