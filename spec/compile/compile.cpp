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
    labels,  ///< bound once, wherever its operations are
  };

  std::string_view keywords;
  Stage stage;
  void (*bind)(Binder&, const Placement&);
};

using Stage = Construct::Stage;
constexpr Construct kConstructs[] = {
    {",characters,", Stage::types, bind_characters},
    {",decimals,", Stage::types, bind_decimals},
    {",one word of,", Stage::types, bind_words},
    {",one of,", Stage::fields, bind_choices},
    {",<,<=,==,!=,", Stage::fields, bind_comparison},
    {",increasing,nondecreasing,decreasing,nonincreasing,", Stage::fields, bind_order},
    {",distinct,", Stage::fields, bind_distinct},
    {",total,", Stage::fields, bind_total},
    {",operation count,", Stage::labels, bind_operation_count},
    {",tree,connected,", Stage::fields, bind_spanning},
    {",dag,", Stage::fields, bind_dag},
    {",add,remove,in,not in,", Stage::fields, bind_member},
    {",link,cut,joined,", Stage::fields, bind_forest},
    {",+=,-=,", Stage::fields, bind_counter_change},
    {",before,", Stage::labels, bind_before},
};

const Construct& construct_of(const Condition& condition) {
  std::string word = condition.word;
  if (word == "one of" && condition.terms[1].kind == Term::Kind::text &&
      condition.terms[0].kind == Term::Kind::name)
    word = "one word of";
  if (word == "total" && condition.terms[0].word == "count" && condition.terms[0].operands.size() == 1)
    word = "operation count";
  return *std::find_if(std::begin(kConstructs), std::end(kConstructs), [&](const Construct& construct) {
    return construct.keywords.find("," + word + ",") != std::string_view::npos;
  });
}

class Placer {
 public:
  explicit Placer(Binder& binder) : binder_(binder), spec_(binder.spec) {}

  void place(const Written& written) {
    const Condition& condition = *written.condition;
    const Construct& construct = construct_of(condition);
    spec_.origins.push_back(condition.at);
    const int origin = static_cast<int>(spec_.origins.size()) - 1;
    for (const int line : construct.stage == Stage::labels ? std::vector<int>{kNone} : lines(written)) {
      if (++placed_ > kMaxConditions) {
        throw SpecError(condition.at,
                        "a spec may have at most " + std::to_string(kMaxConditions) + " single conditions");
      }
      construct.bind(binder_, {condition, written.node, written.lone, line, origin});
    }
  }

 private:
  using Names = std::vector<const Term*>;

  bool sees(const Names& names, int node) const {
    return std::all_of(names.begin(), names.end(),
                       [&](const Term* name) { return binder_.find(name->word, node) != nullptr; });
  }

  /// The line that reads the last of the named fields, as seen from a node.
  int last_line(const Names& names, int node) const {
    int line = kNone;
    for (const Term* name : names) {
      const Symbol& symbol = *binder_.find(name->word, node);
      if (symbol.kind == Symbol::Kind::field) line = std::max(line, symbol.node);
    }
    return line;
  }

  std::vector<int> lines(const Written& written) const {
    const Condition& condition = *written.condition;
    const Node& home = spec_.nodes[written.node];
    Names names;
    bool moves = false;  // it reads something that changes between lines
    for (const Term& term : condition.terms) {
      each_name(term, [&](const Term& name, bool) {
        name.word == "index" ? void(moves = true) : names.push_back(&name);
      });
    }
    if (condition.state) names.push_back(&*condition.state);
    for (const Term* name : names) {
      if (!binder_.is_declared(name->word)) binder_.unknown_name(*name, home.id);
    }
    std::vector<int> found;
    for (int id = home.id; id <= home.last; ++id) {
      if (spec_.nodes[id].is_line() && sees(names, id) && last_line(names, id) == id) found.push_back(id);
    }
    if (!found.empty() || (condition.implied && !(home.is_line() && sees(names, home.id)))) return found;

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

Spec compile(const std::shared_ptr<const Document>& document, std::vector<Condition> narrowing,
             std::shared_ptr<const Spec> whole) {
  Spec spec{document, std::move(narrowing), std::move(whole)};
  Binder binder(spec);
  Layout layout = lay_out(binder);
  for (const Condition& condition : spec.narrowing) layout.conditions.push_back({&condition, 0, true});
  Placer placer(binder);
  for (const bool types : {true, false}) {
    if (!types) bind_extents(binder, layout);
    for (const Written& written : layout.conditions) {
      if ((construct_of(*written.condition).stage == Stage::types) == types) placer.place(written);
    }
  }
  settle_bounds(spec);
  binder.prepare_rules();
  for (const Field& field : spec.whole ? spec.whole->fields : std::vector<Field>{}) {
    if (field.type == spec.fields[field.id].type && field.decimals == spec.fields[field.id].decimals)
      continue;
    throw SpecError(field.at, "a subtask or --where cannot change the type of " + field.name);
  }
  return spec;
}

Spec narrow(const Spec& spec, const std::vector<Condition>& conditions) {
  if (conditions.empty()) return spec;
  std::vector<Condition> narrowing = spec.narrowing;
  narrowing.insert(narrowing.end(), conditions.begin(), conditions.end());
  return compile(spec.document, std::move(narrowing),
                 spec.whole ? spec.whole : std::make_shared<const Spec>(spec));
}

}  // namespace

Spec Spec::parse(std::string text, std::string name) {
  const auto source = std::make_shared<const SourceText>(SourceText{std::move(name), std::move(text)});
  Spec spec = compile(std::make_shared<const Document>(parse_document(source)), {}, nullptr);
  for (const Subtask& subtask : spec.subtasks()) narrow(spec, subtask.conditions);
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
