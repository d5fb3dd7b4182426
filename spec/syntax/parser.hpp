// A recursive-descent parser. The commas of the language need to know which names are fields, and
// each mistake has a cure of its own, so a grammar library would not make it shorter or clearer.
#pragma once

#include <set>

#include "spec/syntax/lexer.hpp"
#include "spec/syntax/tree.hpp"

namespace lockstep::spec {

/// Names that decide what a comma means, and whether a word is a keyword.
struct Vocabulary {
  std::set<std::string> labels;
  std::set<std::string> not_fields{"index"};
  std::set<std::string> items;      ///< every word before a `where`
  std::set<std::string> mentioned;  ///< every word after one

  explicit Vocabulary(const std::vector<TokenLine>& lines);
};

Document parse_document(const std::shared_ptr<const SourceText>& source);

/// Parses conditions given apart from their spec, such as --where.
std::vector<Condition> parse_extra_conditions(const Document& document,
                                              const std::shared_ptr<const SourceText>& source);

std::vector<Condition> parse_conditions(TokenCursor& cursor, const Vocabulary& vocabulary);
Term parse_expression(TokenCursor& cursor);
CharacterSet parse_class(const Token& token, const std::string& field);
Term parse_name(TokenCursor& cursor, const std::string& expected);

/// "1.5s", "500ms", "10m", "8h", or bare seconds.
std::optional<double> parse_seconds(std::string_view text);
/// "256MB", "1GB", "65536KB" (powers of 1024, as on judges), or bare megabytes.
std::optional<size_t> parse_bytes(std::string_view text);

}  // namespace lockstep::spec
