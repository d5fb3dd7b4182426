// Places each condition on the lines where it applies, and hands it to its construct.
#include "spec/compile/constructs.hpp"
#include "spec/limits.hpp"
#include "spec/syntax/parser.hpp"

namespace lockstep::spec {
namespace {

struct Construct {
  enum class Stage {
    types,  ///< before any expression is compiled
    fields,
    late,    ///< once its fields have their written bounds
    labels,  ///< bound once, wherever its operations are
  };

  std::string_view keywords;
  Stage stage;
  void (*bind)(Binder&, const Placement&);
  /// Gives its subject a type, once the written types are known.
  void (*type)(Binder&, const Placement&) = nullptr;
};

using Stage = Construct::Stage;
constexpr Construct kConstructs[] = {
    {",characters,", Stage::types, bind_characters},
    {",decimals,", Stage::types, bind_decimals},
    {",digits,", Stage::types, bind_digits},
    {",is,is finite,", Stage::types, bind_kind},
    {",one word of,", Stage::types, bind_words},
    {",one of,", Stage::fields, bind_choices},
    {",<,<=,==,!=,", Stage::fields, bind_comparison},
    {",increasing,nondecreasing,decreasing,nonincreasing,", Stage::fields, bind_order},
    {",distinct,", Stage::fields, bind_distinct},
    {",total,", Stage::fields, bind_total},
    {",operation count,", Stage::labels, bind_operation_count},
    {",tree,connected,", Stage::fields, bind_spanning},
    {",dag,", Stage::fields, bind_dag},
    {",acyclic,bipartite,", Stage::fields, bind_undirected},
    {",tally,onto,", Stage::late, bind_tally},
    {",permutation,", Stage::late, bind_permutation},
    {",balanced,", Stage::late, bind_balanced},
    {",matches,", Stage::fields, bind_pattern, type_by_pattern},
    {",symmetric,", Stage::fields, bind_symmetric},
    {",prime,", Stage::fields, bind_prime},
    {",polygon,convex,clockwise,counterclockwise,noncollinear,", Stage::fields, bind_points},
    {",or,if,", Stage::fields, bind_logic},
    {",copy,", Stage::fields, bind_copy, inherit_type},
    {",in,not in,", Stage::fields, bind_among, inherit_type},
    {",add,remove,", Stage::fields, bind_member},
    {",link,cut,joined,", Stage::fields, bind_forest},
    {",+=,-=,", Stage::fields, bind_counter_change},
    {",before,", Stage::labels, bind_before},
};

const Construct& construct_of(const Condition& condition) {
  std::string word = condition.word;
  if (word == "one of" && condition.terms[1].kind == Term::Kind::text &&
      condition.terms[0].kind == Term::Kind::name)
    word = "one word of";
  const auto copies = [](const Term& term) { return term.is_call("slice") || term.is_call("shuffled"); };
  if (word == "==" && std::any_of(condition.terms.begin(), condition.terms.end(), copies)) word = "copy";
  if (word == "total" && condition.terms[0].word == "count" && condition.terms[0].operands.size() == 1)
    word = "operation count";
  return *std::find_if(std::begin(kConstructs), std::end(kConstructs), [&](const Construct& construct) {
    return construct.keywords.find("," + word + ",") != std::string_view::npos;
  });
}

class Placer {
 public:
  explicit Placer(Binder& binder) : binder_(binder), spec_(binder.spec) {}

  /// `bind` stands in for the construct's own.
  void place(const Written& written, void (*bind)(Binder&, const Placement&) = nullptr) {
    const Condition& condition = *written.condition;
    const Construct& construct = construct_of(condition);
    spec_.origins.push_back(condition.at);
    const int origin = static_cast<int>(spec_.origins.size()) - 1;
    if (condition.implied) binder_.far_pairs.insert(origin);
    for (const int line : construct.stage == Stage::labels ? std::vector<int>{kNone} : lines(written)) {
      if (bind == nullptr && ++placed_ > kMaxConditions) {
        throw SpecError(condition.at,
                        "a spec may have at most " + std::to_string(kMaxConditions) + " single conditions");
      }
      (bind != nullptr ? bind : construct.bind)(binder_,
                                                {condition, written.node, written.lone, line, origin});
      if (bind == nullptr) note_mentions(condition, line == kNone ? written.node : line, origin);
    }
  }

  Mentions mentions;

 private:
  using Names = std::vector<const Term*>;

  void note_mentions(const Condition& condition, int node, int origin) {
    each_name(condition, [&](const Term& name, bool) {
      const Symbol* symbol = binder_.find(name.word, node);
      const Symbol named =
          symbol != nullptr ? *symbol : Symbol{Symbol::Kind::field, binder_.find_column(name.word, node)};
      if (named.id != kNone) mentions.emplace_back(origin, named);
    });
  }

  bool sees(const Names& names, int node, bool with_columns = false) const {
    return std::all_of(names.begin(), names.end(), [&](const Term* name) {
      return binder_.find(name->word, node) != nullptr ||
             (with_columns && binder_.find_column(name->word, node) != kNone);
    });
  }

  /// The line that reads the last of the named fields, as seen from a node.
  int last_line(const Names& names, int node) const {
    int line = kNone;
    for (const Term* name : names) {
      const Symbol* symbol = binder_.find(name->word, node);
      if (symbol != nullptr && symbol->kind == Symbol::Kind::field) line = std::max(line, symbol->node);
    }
    return line;
  }

  std::vector<int> lines(const Written& written) const {
    const Condition& condition = *written.condition;
    const Node& home = spec_.nodes[written.node];
    Names names;
    bool moves = false;  // it reads something that changes between lines
    each_name(condition, [&](const Term& name, bool) {
      name.word == "index" ? void(moves = true) : names.push_back(&name);
    });
    for (const Term* name : names) {
      if (!binder_.is_declared(name->word)) binder_.unknown_name(*name, home.id);
    }
    std::vector<int> found;
    for (int id = home.id; id <= home.last; ++id) {
      if (spec_.nodes[id].is_line() && sees(names, id) && last_line(names, id) == id) found.push_back(id);
    }
    if (!found.empty() || (condition.implied && !(home.is_line() && sees(names, home.id)))) return found;
    // Only now may a name stand for the rounds of an earlier repeat.
    for (int id = home.id; id <= home.last && !sees(names, home.id); ++id) {
      if (spec_.nodes[id].is_line() && sees(names, id, true) && last_line(names, id) == id)
        found.push_back(id);
    }
    if (!found.empty()) return found;
    if (home.is_line() && !sees(names, home.id) && sees(names, home.id, true)) return {home.id};

    if (sees(names, home.id)) {
      const int outer = last_line(names, home.id);
      for (const Term* name : names) {
        const Symbol::Kind kind = binder_.find(name->word, home.id)->kind;
        moves |= kind != Symbol::Kind::field && kind != Symbol::Kind::constant;
      }
      if (outer == kNone && !moves && condition.chained) return {};
      const bool follows = outer != kNone && !moves && sees(names, outer);
      if (follows && !home.is_operation() && (home.is_repeat() || spec_.nodes[outer].parent == home.parent))
        return {outer};
      if (condition.implied) return {};
      if (home.is_line() && (outer != kNone || moves)) return {home.id};
    } else if (home.is_line() && home.children.empty()) {
      for (const Term* name : names) binder_.require(*name, home.id);
    }
    throw SpecError(
        condition.at,
        "this condition applies nowhere: no line here reads one of its fields and can see the others",
        "Write it on the line or the operation that it is about.");
  }

  Binder& binder_;
  Spec& spec_;
  size_t placed_ = 0;
};

Spec compile_with(Spec spec, const std::set<int>& big_fields) {
  Binder binder(spec);
  Layout layout = lay_out(binder);
  const auto first_claim =
      std::stable_partition(layout.conditions.begin(), layout.conditions.end(),
                            [](const Written& written) { return !is_claim(*written.condition); });
  const std::vector<Written> claims(first_claim, layout.conditions.end());
  layout.conditions.erase(first_claim, layout.conditions.end());
  const size_t own = layout.conditions.size();
  for (const Condition& condition : spec.narrowing) {
    if (is_claim(condition))
      throw SpecError(condition.at, "this speaks of the output, and narrows nothing",
                      "Write it on the spec's own repeat or array.");
    layout.conditions.push_back({&condition, 0, true});
  }
  for (const int field : big_fields) make_big(spec.fields[field]);
  Placer placer(binder);
  const auto place = [&](size_t first, size_t last, std::initializer_list<Stage> stages) {
    for (size_t i = first; i < last; ++i) {
      binder.narrowing = i >= own;
      if (std::count(stages.begin(), stages.end(), construct_of(*layout.conditions[i].condition).stage) > 0)
        placer.place(layout.conditions[i]);
    }
  };
  place(0, layout.conditions.size(), {Stage::types});
  for (const Written& written : std::vector(layout.conditions.begin(), layout.conditions.begin() + own)) {
    if (const auto type = construct_of(*written.condition).type) placer.place(written, type);
  }
  settle_types(spec);
  bind_extents(binder, layout);
  for (const auto& [first, last] : {std::pair(size_t{0}, own), std::pair(own, layout.conditions.size())}) {
    place(first, last, {Stage::fields, Stage::labels});
    place(first, last, {Stage::late});
  }
  settle_bounds(spec);
  settle_layout(spec);
  binder.prepare_rules();
  add_warnings(binder, layout);
  bind_claims(binder, claims);
  make_visible(spec, placer.mentions);
  return spec;
}

Spec compile(const std::shared_ptr<const Document>& document, std::vector<Condition> narrowing,
             std::shared_ptr<const Spec> whole) {
  const Spec start{document, std::move(narrowing), std::move(whole)};
  std::set<int> big_fields;
  for (size_t id = 0; start.whole && id < start.whole->fields.size(); ++id) {
    if (start.whole->fields[id].type == &kBigInteger) big_fields.insert(static_cast<int>(id));
  }
  for (;;) {
    try {
      return compile_with(start, big_fields);
    } catch (const Widening& widening) {
      big_fields.insert(widening.fields.begin(), widening.fields.end());
    }
  }
}

Spec narrow(const Spec& spec, const std::vector<Condition>& conditions) {
  if (conditions.empty()) return spec;
  std::vector<Condition> narrowing = spec.narrowing;
  narrowing.insert(narrowing.end(), conditions.begin(), conditions.end());
  Spec narrowed = compile(spec.document, std::move(narrowing),
                          spec.whole ? spec.whole : std::make_shared<const Spec>(spec));
  narrowed.vouched = spec.vouched;
  return narrowed;
}

}  // namespace

Spec Spec::parse(std::string text, std::string name) {
  const auto source = std::make_shared<const SourceText>(SourceText{std::move(name), std::move(text)});
  Spec spec = compile(std::make_shared<const Document>(parse_document(source)), {}, nullptr);
  const Spec whole = spec;
  for (const Subtask& subtask : whole.subtasks()) {
    for (const std::string& warning : narrow(whole, subtask.conditions).warnings) {
      if (std::count(spec.warnings.begin(), spec.warnings.end(), warning) == 0)
        spec.warnings.push_back(warning);
    }
  }
  return spec;
}

Spec Spec::narrowed(const std::string& conditions, const std::string& name) const {
  return narrow(*this, parse_extra_conditions(
                           *document, std::make_shared<const SourceText>(SourceText{name, conditions})));
}

Spec Spec::subtask(const std::string& name) const {
  std::string known;
  for (const Subtask& subtask : subtasks()) {
    if (subtask.name == name) return narrow(*this, subtask.conditions);
    known += (known.empty() ? "" : ", ") + subtask.name;
  }
  throw std::invalid_argument("no subtask is named " + quoted_token(name) + "; " +
                              (known.empty() ? "the spec has none" : "there are " + known));
}

}  // namespace lockstep::spec
