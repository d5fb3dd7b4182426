// Judges saved cases and samples, for `replay` and `test`.
#pragma once

#include <map>

#include "cli/command.hpp"
#include "fuzz/judge/judge.hpp"

namespace lockstep::cli {

struct Replayed {
  std::filesystem::path path;
  bool stored = false;  ///< in a corpus, where a bad file is skipped rather than an error
  bool was_finding = false;
  /// If set, the path is only its name. No spec is asked whether a sample is valid.
  const draft::Sample* sample = nullptr;
};

void add_shelves(Invocation& call, const fuzz::Corpus& corpus,
                 std::initializer_list<fuzz::Corpus::Shelf> shelves, std::vector<Replayed>& files);

class Replayer {
 public:
  /// Builds the setup's programs.
  Replayer(Invocation& call, const fuzz::Setup& setup);

  /// Prints each failure as it is met. No case passes without the sanitizers.
  void run(const std::vector<Replayed>& files);
  /// The exit code. Throws if too little was judged for a pass.
  int conclusion();

  /// If set, every case gets a fresh process, and this is told of it before any failure is printed. It is
  /// told again, with no outcome, if the sanitizers then fail it.
  std::function<void(const Replayed&, const fuzz::Judgement&, const runner::Outcome*)> judged;

  size_t failing = 0;
  std::vector<std::string> fixed;
  std::vector<std::string> open;
  std::optional<fuzz::Finding> first_failure;

 private:
  struct Waiting {
    Replayed file;
    std::string input;
    fuzz::Judgement judgement;
    std::optional<fuzz::Failure> before;
  };

  void replay(const Replayed& file);
  void finish();
  bool sanitizers_are_ready() const;
  void conclude(const Replayed& file, const std::string& input, const fuzz::Judgement& judgement,
                const std::optional<fuzz::Failure>& before);
  std::optional<std::string> load(const Replayed& file);
  /// How the case failed, if it is a finding of a corpus. Of several records, a wrong answer counts.
  std::optional<fuzz::Failure> recorded(const std::filesystem::path& path);
  void show(const Replayed& file, const std::string& input, const fuzz::Judgement& judgement);
  void close(const Replayed& file, bool passed);

  Invocation& call_;
  const fuzz::Setup& setup_;
  fuzz::Judge judge_;
  std::optional<spec::Reader> reader_;
  spec::Case case_;
  std::vector<Waiting> unsanitized_;
  std::map<std::string, std::map<std::string, fuzz::Failure>> records_;  ///< by corpus and file
  size_t findings_ = 0;
  size_t decided_ = 0;  ///< of the findings
  size_t unanswered_ = 0;
};

}  // namespace lockstep::cli
