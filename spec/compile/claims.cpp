// independent and unordered, which speak of the output and restrict no input.
#include "spec/compile/constructs.hpp"

namespace lockstep::spec {
namespace {

/// The field that a name means where the claim stands, or in the block below it.
Field& claimed_field(Binder& binder, const Term& name, const Node& home) {
  if (name.kind != Term::Kind::name)
    throw SpecError(name.at, "unordered takes the name of an array",
                    "Write unordered a, or unordered (a, b).");
  for (int node = home.id; node <= home.last; ++node) {
    const Symbol* symbol = binder.find(name.word, node);
    if (symbol != nullptr && symbol->kind == Symbol::Kind::field) return binder.spec.fields[symbol->id];
  }
  return binder.spec.fields[binder.field(name, home.id)];
}

void bind_keyed_claim(Binder& binder, const Condition& claim, const Node& home) {
  Spec& spec = binder.spec;
  const Term& key = claim.terms[0];
  const std::string for_rows = "For the order of the rows, write it as: repeat n where unordered";
  Field* first = nullptr;
  for (const Term& name : key.kind == Term::Kind::tuple ? key.operands : std::vector{key}) {
    Field& field = claimed_field(binder, name, home);
    const Node& line = spec.nodes[field.node];
    if (!field.is_array() && field.type != &kString)
      throw SpecError(name.at, field.name + " is not an array", for_rows);
    const bool is_row = line.repeat != kNone && !spec.nodes[line.repeat].independent &&
                        spec.nodes[line.repeat].last == line.id && line.repeat + 1 == line.id;
    if (!field.is_array() && is_row && claim.word == "unordered") {
      throw SpecError(claim.at, "this could mean the rows, or the letters of each",
                      for_rows + "\n  For the letters: unordered letters of " + field.name);
    }
    if (first == nullptr) first = &field;
    if (line.parent != spec.nodes[first->node].parent || field.id < first->id) {
      throw SpecError(name.at, field.name + " cannot be shuffled together with " + first->name,
                      "Name arrays of one block, in the order in which they are read.");
    }
    field.shuffled_with = first->id;
  }
  spec.nodes[first->node].notes.push_back(claim.at.text() + "  (of the output)");
}

}  // namespace

bool is_claim(const Condition& condition) {
  return condition.word == "independent" || condition.word.rfind("unordered", 0) == 0;
}

void bind_claims(Binder& binder, const std::vector<Written>& claims) {
  for (const auto& [claim, node, lone] : claims) {
    if (!claim->terms.empty()) continue;
    Node& home = binder.spec.nodes[node];
    if (!home.is_repeat()) {
      throw SpecError(claim->at, claim->word + " is about the rounds of a repeat",
                      claim->word == "unordered"
                          ? "Write repeat n where unordered, or name an array: unordered a."
                          : "Write repeat t where independent.");
    }
    (claim->word == "unordered" ? home.unordered : home.independent) = true;
    if (home.unordered && home.independent) {
      throw SpecError(claim->at,
                      "independent rounds print their outputs in order, so they cannot be unordered too",
                      "Keep one.");
    }
    home.notes.push_back(claim->word + "  (of the output)");
  }
  for (const auto& [claim, node, lone] : claims) {
    if (!claim->terms.empty()) bind_keyed_claim(binder, *claim, binder.spec.nodes[node]);
  }
}

}  // namespace lockstep::spec
