// set and multiset, with add, remove, in and not in.
#include "spec/compile/constructs.hpp"
#include "spec/rules/keys.hpp"

namespace lockstep::spec {
namespace {

class CollectionRule : public CopyableRule<CollectionRule> {
 public:
  CollectionRule(std::string name, bool multiset) : name_(std::move(name)), multiset_(multiset) {}

  int add_site(Key key, const std::string& word) {
    const bool needs_absent = word == "not in" || (word == "add" && !multiset_);
    sites_.push_back({std::move(key),
                      word == "add"      ? 1
                      : word == "remove" ? -1
                                         : 0,
                      word == "remove" || word == "in", needs_absent});
    return static_cast<int>(sites_.size()) - 1;
  }

  void imply(Spec& spec) const override {
    std::vector<const Key*> sources;
    for (const Site& site : sites_) {
      if (site.change > 0) sources.push_back(&site.key);
    }
    KeyCodes().prepare(spec, keys());
    for (const Site& site : sites_) {
      if (!site.needs_present) continue;
      if (sources.empty())
        throw SpecError(site.key.at, "nothing is ever added to " + name_,
                        "Write add KEY to " + name_ + " on some line.");
      site.key.take_from(spec, sources);
    }
  }

  void prepare(const Spec& spec) override { codes_.prepare(spec, keys()); }

  void reset(Walk& walk) override {
    bag_.reset();
    codes_.reset();
    habit_ = walk.random.below(4);
  }

  bool apply(Walk& walk, int index) override {
    const Site& site = sites_[index];
    const uint64_t code = codes_.encode(walk, site.key);
    if (bag_.count(code) > 0 ? site.needs_absent : site.needs_present) return false;
    change(code, site.change);
    walk.remember({code, site.change});
    return true;
  }

  bool holds(Walk& walk, int site) override { return bag_.count(codes_.encode(walk, sites_[site].key)) > 0; }

  void undo(Walk& /*walk*/, const Change& undone) override {
    change(static_cast<uint64_t>(undone.first), -static_cast<int>(undone.second));
  }

  std::string explain(Walk& walk, int site) override {
    return sites_[site].key.show(walk) + (sites_[site].needs_present ? " is not in " : " is already in ") +
           name_;
  }

  Guidance guide(Walk& walk, int index, const Range& /*range*/, bool blamed) override {
    const Site& site = sites_[index];
    const std::vector<uint64_t>& members = bag_.members();
    if (!site.needs_present) return Guidance::none;
    if (members.empty()) return Guidance::impossible;
    const bool newest = habit_ == 0 && !blamed && !walk.random.one_in(8);
    if (walk.fresh || blamed)
      codes_.wish(walk, site.key, newest ? members.back() : walk.random.pick(members));
    return Guidance::none;
  }

  Mend mend(Walk& walk, int site, const Range& range, Int& value) override {
    if (sites_[site].needs_present) return Mend::hopeless;
    if (!walk.fresh) return Mend::unknown;
    value = value < range.high && !walk.random.one_in(3) ? value + 1 : walk.random.within(range);
    return Mend::moved;
  }

  Outline outline(const Spec& /*spec*/) const override {
    Outline made{"collection"};
    for (const Site& site : sites_) {
      made.sites.push_back(
          {site.key.fields, kNone, site.change,
           std::string(site.key.unordered ? "unordered " : "") + (site.needs_present  ? "present"
                                                                  : site.needs_absent ? "absent"
                                                                                      : "")});
    }
    return made;
  }

 private:
  struct Site {
    Key key;
    int change = 0;
    bool needs_present = false;
    bool needs_absent = false;
  };

  std::vector<const Key*> keys() const {
    std::vector<const Key*> keys;
    keys.reserve(sites_.size());
    for (const Site& site : sites_) keys.push_back(&site.key);
    return keys;
  }

  void change(uint64_t code, int by) {
    if (by > 0) bag_.add(code);
    if (by < 0) bag_.remove(code);
  }

  std::string name_;
  bool multiset_;
  std::vector<Site> sites_;
  KeyCodes codes_;
  KeyBag bag_;
  uint64_t habit_ = 0;
};

int collection_named(const Binder& binder, const Placement& placement) {
  const Term& name = placement.condition.state.value();
  const Symbol& symbol = binder.require(name, placement.line);
  if (symbol.kind != Symbol::Kind::collection) {
    throw SpecError(name.at,
                    name.word + " is not a set or a multiset" +
                        (placement.condition.word.back() == 'n' ? ", nor an array" : ""),
                    "Declare one before the repeat:  set " + name.word);
  }
  return symbol.id;
}

}  // namespace

Symbol declare_collection(Binder& binder, const Statement& statement) {
  return {Symbol::Kind::collection,
          binder.add_rule(CollectionRule(statement.name.word, statement.word == "multiset"))};
}

void bind_member(Binder& binder, const Placement& placement) {
  const int rule = collection_named(binder, placement);
  const Key key = Key::bind(binder, placement);
  binder.attach(placement, rule, binder.rule<CollectionRule>(rule).add_site(key, placement.condition.word),
                key.fields);
  binder.note(placement);
}

int member_test(Binder& binder, const Placement& placement, Context& context) {
  Expressions& pool = binder.spec.expressions;
  const int rule = collection_named(binder, placement);
  const Key key = Key::bind(binder, placement);
  // The element's position stands for the set here: it marks the test as one that changes from line to line.
  int read = pool.slot(binder.spec.element_index_slot);
  for (const int field : key.fields) {
    binder.value({Term::Kind::name, key.at, binder.spec.fields[field].name}, context);
    read = pool.make(Op::add, read, pool.slot(field));
  }
  return pool.make({Op::ask, read, pool.constant(binder.rule<CollectionRule>(rule).add_site(key, "")), rule});
}

}  // namespace lockstep::spec
