#include "spec/automaton.hpp"

#include <cctype>
#include <map>
#include <set>
#include <utility>

#include "spec/limits.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

/// Thompson's construction. Each part is built from a given state, and returns the state where it ends.
class PatternParser {
 public:
  struct State {
    CharacterSet takes;  ///< to the next state
    std::vector<int> jumps;
  };

  explicit PatternParser(const Term& pattern) : at_(pattern.at), text_(pattern.word) {
    last = alternatives(add(), 0);
    if (position_ < text_.size()) fail("a ) closes nothing");
  }

  std::vector<State> states;
  int last = 0;
  CharacterSet named;

  [[noreturn]] void fail(const std::string& problem) const {
    throw SpecError(
        at_, "in this pattern, " + problem,
        "It may hold characters, [classes], ., \\d, (groups), |, *, +, ? and {2,5}; \\ escapes a symbol.");
  }

 private:
  bool accept(char c) { return position_ < text_.size() && text_[position_] == c && ++position_ > 0; }

  int add() {
    if (states.size() == kMaxPatternStates) fail("there is too much to repeat");
    states.emplace_back();
    return static_cast<int>(states.size()) - 1;
  }

  int branch(int from) {
    const int to = add();
    states[from].jumps.push_back(to);
    return to;
  }

  int alternatives(int from, int depth) {
    if (depth > kMaxNesting) fail("groups nest too deep");
    const int end = add();
    do {
      int at = branch(from);
      while (position_ < text_.size() && text_[position_] != '|' && text_[position_] != ')')
        at = repeated(at, depth);
      states[at].jumps.push_back(end);
    } while (accept('|'));
    return end;
  }

  size_t number() {
    const size_t digits = text_.find_first_not_of("0123456789", position_) - position_;
    if (digits == 0 || digits > 4) fail("a count has one to four digits");
    return std::stoul(text_.substr(std::exchange(position_, position_ + digits), digits));
  }

  /// Each copy of an atom is parsed again.
  int repeated(int from, int depth) {
    const size_t start = position_;
    int begin = branch(from);
    int end = atom(begin, depth);
    size_t least = 1;
    size_t most = 1;
    if (accept('{')) {
      least = number();
      most = !accept(',') ? least : text_[position_] == '}' ? SIZE_MAX : number();
      if (!accept('}') || most < least || most == 0) fail("a count is written {3}, {2,5} or {2,}");
    } else if (const char c = text_[position_]; accept('*') || accept('+') || accept('?')) {
      least = c == '+' ? 1 : 0;
      most = c == '?' ? 1 : SIZE_MAX;
    }
    const size_t after = position_;
    const int exit = add();
    if (least == 0) states[from].jumps.push_back(exit);
    for (size_t copies = 1;; ++copies) {
      if (copies >= least) states[end].jumps.push_back(exit);
      if (copies >= least && most == SIZE_MAX) states[end].jumps.push_back(begin);
      if (copies == (most == SIZE_MAX ? std::max<size_t>(least, 1) : most)) break;
      position_ = start;
      end = atom(begin = branch(end), depth);
    }
    position_ = after;
    return exit;
  }

  int atom(int from, int depth) {
    if (accept('(')) {
      const int end = alternatives(from, depth + 1);
      if (!accept(')')) fail("a ( is left open");
      return end;
    }
    const int taking = branch(from);
    const bool any = text_[position_] == '.';
    CharacterSet set = states[taking].takes = characters();
    named |= any ? set.reset(' ') : set;
    return add();
  }

  CharacterSet characters() {
    const size_t start = position_;
    const char c = text_[position_++];
    std::string members{'\\', c};
    if (c == '[') {
      for (; !accept(']'); position_ += text_[position_] == '\\' ? 2 : 1) {
        if (position_ >= text_.size()) fail("a [ is left open");
      }
      members = text_.substr(start + 1, position_ - start - 2);
      if (members[0] == '^') fail("a class cannot be negated");
    } else if (c == '\\') {
      if (position_ == text_.size()) fail("a \\ escapes nothing");
      members[1] = text_[position_++];
      if (members == "\\d") members = "0-9";
      if (members[0] == '\\' && std::isalnum(static_cast<unsigned char>(members[1])) != 0)
        fail(members + " means nothing");
    } else if (c == '.') {
      members = " -~";
    } else if (std::string_view("*+?{^$").find(c) != std::string_view::npos) {
      fail(std::string{c} +
           (c == '^' || c == '$' ? " is not needed, since the whole string must match" : " follows nothing"));
    }
    return parse_class({Token::Kind::characters, members, at_}, "x");
  }

  Location at_;
  std::string text_;
  size_t position_ = 0;
};

}  // namespace

Automaton::Automaton(const Term& pattern) {
  const PatternParser parsed(pattern);
  characters = parsed.named;
  std::map<std::set<int>, uint16_t> numbers;
  std::vector<const std::set<int>*> sets;
  const auto number_of = [&](std::vector<int> pending) {
    std::set<int> set(pending.begin(), pending.end());
    while (!pending.empty()) {
      const std::vector<int>& jumps = parsed.states[pending.back()].jumps;
      pending.pop_back();
      std::copy_if(jumps.begin(), jumps.end(), std::back_inserter(pending),
                   [&](int to) { return set.insert(to).second; });
    }
    const auto [place, added] = numbers.try_emplace(std::move(set), sets.size());
    if (added) sets.push_back(&place->first);
    if (sets.size() > kMaxPatternStates / 4) parsed.fail("there is too much to keep track of");
    return place->second;
  };
  number_of({});
  number_of({0});
  while (next.size() < sets.size()) {
    const std::set<int>& set = *sets[next.size()];
    accepts.push_back(set.count(parsed.last) > 0);
    std::array<uint16_t, 128> row{};
    std::vector<int> earlier;
    for (size_t c = 1; c < row.size(); ++c) {
      std::vector<int> reached;
      for (const int state : set) {
        if (parsed.states[state].takes[c]) reached.push_back(state + 1);
      }
      row[c] = reached == earlier ? row[c - 1] : number_of(reached);
      earlier = std::move(reached);
    }
    next.push_back(row);
  }
}

}  // namespace lockstep::spec
