#include "testset/brood.hpp"

#include "runner/stop.hpp"

namespace lockstep::testset {

Brood::Brood(std::string file_name, std::string source, runner::BuildOptions build, uint64_t seed)
    : file_name_(std::move(file_name)),
      source_(std::move(source)),
      build_(std::move(build)),
      mutations_(mutations_of(source_, seed, file_name_.ends_with(".py"))) {}

std::vector<Mutant> Brood::hatch(size_t count) {
  const size_t first = next_;
  // All bear one name, the parent too, since `assert` puts that in the code.
  const auto program = [&](const std::string& text) {
    return runner::Program::from_source(file_name_, text, build_);
  };
  std::vector<runner::BuildJob> jobs;
  for (; !exhausted() && jobs.size() < count; ++next_)
    jobs.push_back({program(mutations_[next_].apply(source_))});
  if (first == 0) jobs.push_back({program(source_)});
  try {
    runner::build_all(jobs);
  } catch (const runner::CompileError&) {
    if (runner::stop_requested()) throw runner::Interrupted();
  }
  const auto is_new = [&](const runner::Program& built) {
    return built.ready(runner::Variant::plain) && codes_.insert(built.code_id()).second;
  };
  if (first == 0) is_new(jobs.back().program);
  std::vector<Mutant> mutants;
  for (size_t i = first; i < next_; ++i) {
    const Mutation& mutation = mutations_[i];
    if (is_new(jobs[i - first].program))
      mutants.push_back({jobs[i - first].program, mutation.kind, mutation.line(source_),
                         mutation.offset - source_.rfind('\n', mutation.offset), mutation.diff(source_)});
  }
  return mutants;
}

}  // namespace lockstep::testset
