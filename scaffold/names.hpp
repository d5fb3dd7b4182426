// Which names a program can use as they are, and what it calls the others.
#pragma once

#include <map>
#include <set>

#include "scaffold/scaffold.hpp"

namespace lockstep::scaffold {

/// Whether a word is in a list that has a space before and after each.
bool is_among(std::string_view word, std::string_view list);

/// Whether C++'s headers may define it. Such a name is kept, after an #undef.
bool may_be_macro(std::string_view name);

class Names {
 public:
  /// `written` are all the names in the spec.
  Names(Language language, std::set<std::string> written)
      : language_(language), written_(std::move(written)) {}

  /// What to call the spec's `name`: x, x2, x3... for `rank` 1, 2, 3...; len_ if len is reserved. Two
  /// different names never get the same spelling.
  const std::string& spelling(const std::string& name, int rank);
  /// A name for the program's own use: the first choice that is free, or else the first one with a number.
  std::string invent(std::initializer_list<std::string_view> choices);

 private:
  bool is_reserved(const std::string& name) const;
  bool is_free(const std::string& name) const;

  Language language_;
  std::set<std::string> written_;
  std::set<std::string> made_;
  std::map<std::pair<std::string, int>, std::string> spellings_;
};

}  // namespace lockstep::scaffold
