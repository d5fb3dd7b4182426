// Validating and generating a full-size input, in units of a bare scanf loop over the same text; and
// how both grow from a tenth of that size.
#include <cstdio>
#include <ctime>
#include <fstream>
#include <sstream>

#include "generators/generator.hpp"
#include "spec/text.hpp"

namespace {

using namespace lockstep;

template <class Work>
double best_cpu_seconds(const Work& work) {
  double best = 1e9;
  for (int run = 0; run < 3; ++run) {
    const std::clock_t start = std::clock();
    work();
    best = std::min(best, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

struct Costs {
  double scan = 0;
  double validate = 0;
  double generate = 0;
  size_t bytes = 0;
  size_t memory = 0;
};

Costs measure(const spec::Spec& spec, spec::Int rows) {
  generators::Scale scale = generators::scale_of(generators::Size::max);
  scale.rows = rows;
  std::string text;
  Costs costs;
  costs.generate = best_cpu_seconds([&] {
    generators::Generator generator(spec);
    spec::Case input;
    if (!generator.follow(uniform_profile(spec, generator.roles(), scale), 1, input))
      throw std::runtime_error("no case");
    text = spec::print(spec, input);
    costs.memory = input.rows.size() * sizeof(spec::Row) +
                   (input.cells.size() + input.elements.size()) * sizeof(spec::Int) + input.characters.size();
  });
  costs.bytes = text.size();
  costs.validate = best_cpu_seconds([&] { spec::read(spec, text); });
  std::string word(text.size() + 1, ' ');
  const bool has_words = std::ranges::any_of(
      spec.fields, [](const spec::Field& field) { return field.type != &spec::kInteger; });
  costs.scan = best_cpu_seconds([&] {
    FILE* file = fmemopen(text.data(), text.size(), "r");
    unsigned long long number = 0;
    while ((has_words ? std::fscanf(file, "%s", word.data()) : std::fscanf(file, "%llu", &number)) == 1) {
    }
    std::fclose(file);
  });
  return costs;
}

}  // namespace

int main(int argc, char** argv) try {
  std::puts(
      "| Spec | MB | Validate | Generate | Validate, growth | Generate, growth | Memory, growth "
      "|\n|---|--:|--:|--:|--:|--:|--:|");
  for (int i = 1; i < argc; ++i) {
    std::ostringstream text;
    text << std::ifstream(argv[i]).rdbuf();
    const spec::Spec spec = spec::Spec::parse(text.str(), argv[i]);
    const generators::Roles roles(spec);
    spec::Int largest = 0;
    for (const spec::Field& field : spec.fields) {
      if (roles[field.id].kind == generators::Role::Kind::size) largest = std::max(largest, field.range.high);
    }
    const Costs full = measure(spec, largest);
    const Costs tenth = measure(spec, largest / 10);
    const double size = static_cast<double>(full.bytes) / static_cast<double>(tenth.bytes);
    const std::string path = argv[i];
    const size_t slash = path.rfind('/') + 1;
    std::printf("| %s | %.1f | %.2f | %.2f | %.1f | %.1f | %.1f |\n",
                path.substr(slash, path.rfind('.') - slash).c_str(), static_cast<double>(full.bytes) / 1e6,
                full.validate / full.scan, full.generate / full.scan, full.validate / tenth.validate / size,
                full.generate / tenth.generate / size,
                static_cast<double>(full.memory) / static_cast<double>(tenth.memory) / size);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
