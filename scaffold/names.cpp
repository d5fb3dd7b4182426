#include "scaffold/names.hpp"

#include <cctype>

namespace lockstep::scaffold {
namespace {

// A field is a local variable, so it may hide any name that the function does not use. Reserved are the
// keywords, what the scaffold uses, and what its user is all but sure to. They are the same for every role,
// so that code can move between a problem's programs.
constexpr std::string_view kReservedInPython =
    " False None True and as assert async await break class continue def del elif else except finally for "
    "from"
    " global if import in is lambda nonlocal not or pass raise return try while with yield"
    " abs all any bin bool chr dict divmod enumerate float int len list map max min ord pow print range "
    "reversed"
    " round set sorted str sum tuple zip"
    " Decimal Input SimpleNamespace functools math operator re sys"
    " _ fail inp jury out read require say until_edited ";

constexpr std::string_view kReservedInCpp =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t "
    "class"
    " co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "decltype"
    " default delete do double dynamic_cast else enum explicit export extern false float for friend goto if"
    " inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected"
    " public register reinterpret_cast requires return short signed sizeof static static_assert static_cast"
    " struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned "
    "using"
    " virtual void volatile wchar_t while xor xor_eq"
    " NULL SIGPIPE SIG_IGN abs assert cerr cin cout defined endl errno max min numeric_limits size_t std "
    "stderr stdin stdout"
    " string stringstream to_string vector ws"
    " at_end count_ones current_test cut end_line ends_at fail floor_div floor_mod fold greatest_letter in "
    "int_gcd int_pow jury"
    " least_letter occurrences out parse peek quit read_array read_line require say skip_empty_lines"
    " until_edited ";

constexpr std::string_view kLowerCaseMacros =
    " alloca assert_perror be16toh be32toh be64toh htobe16 htobe32 htobe64 htole16 htole32 htole64 i386"
    " issubnormal le16toh le32toh le64toh linux math_errhandling offsetof sched_priority setjmp sigmask "
    "sigsetjmp"
    " strdupa strndupa timeradd timerclear timercmp timerisset timersub unix ";

bool is_upper(char c) { return std::isupper(static_cast<unsigned char>(c)) != 0; }

/// Such names belong to the compiler or the interpreter.
bool is_internal(std::string_view name) {
  return name.size() > 1 && name[0] == '_' && (name[1] == '_' || is_upper(name[1]));
}

std::string numbered(const std::string& name, int number) {
  const bool needs_gap = std::isdigit(static_cast<unsigned char>(name.back())) != 0;
  return name + (needs_gap ? "_" : "") + std::to_string(number);
}

}  // namespace

bool is_among(std::string_view word, std::string_view list) {
  return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

bool may_be_macro(std::string_view name) {
  const size_t gap = name.find('_');
  return (name.size() > 2 && is_upper(name[0]) && std::islower(static_cast<unsigned char>(name[1])) == 0) ||
         is_among(name, kLowerCaseMacros) ||
         (gap != std::string_view::npos && is_among(name.substr(0, gap), " pthread sa si sigev va "));
}

bool Names::is_reserved(const std::string& name) const {
  return is_internal(name) ||
         is_among(name, language_ == Language::python ? kReservedInPython : kReservedInCpp);
}

bool Names::is_free(const std::string& name) const {
  return !is_reserved(name) && !written_.contains(name) && !made_.contains(name);
}

const std::string& Names::spelling(const std::string& name, int rank) {
  std::string& spelt = spellings_[{name, rank}];
  if (!spelt.empty()) return spelt;
  if (rank == 1 && !is_reserved(name)) return spelt = name;
  const std::string stem = is_internal(name) || name == "_" ? "v" + name : name;
  spelt = rank > 1 ? numbered(stem, rank) : stem == name ? name + "_" : stem;
  while (!is_free(spelt)) spelt += '_';
  made_.insert(spelt);
  return spelt;
}

std::string Names::invent(std::initializer_list<std::string_view> choices) {
  const auto free = std::ranges::find_if(choices, [&](auto choice) { return is_free(std::string(choice)); });
  const std::string first(*choices.begin());
  std::string name = free != choices.end() ? std::string(*free) : first;
  for (int number = 2; !is_free(name); ++number) name = numbered(first, number);
  made_.insert(name);
  return name;
}

}  // namespace lockstep::scaffold
