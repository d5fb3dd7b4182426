// Writes the manual page and the bash completion from the tables that --help uses, at build time.
#include <fmt/format.h>

#include <cstdio>

#include "cli/command.hpp"
#include "fuzz/findings/finding.hpp"
#include "runner/files.hpp"

namespace lockstep::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
  for (const char c : text) {
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '^' ? "\\(ha" : std::string(1, c);
  }
  return escaped;
}

std::vector<std::string> spellings(const Option& option) {
  std::vector<std::string> flags = {"--" + option.long_name()};
  if (option.name.find(',') != std::string_view::npos) flags.push_back({'-', option.name.back()});
  return flags;
}

std::string option_list(std::span<const Option> options) {
  std::string text;
  for (const Option& option : options) {
    std::string flags;
    for (const std::string& flag : spellings(option)) {
      flags += fmt::format("{}\\fB{}\\fR", flags.empty() ? "" : ", ", roff(flag));
    }
    if (!option.value.empty()) flags += fmt::format(" \\fI{}\\fR", roff(option.value));
    text += fmt::format(".TP\n{}\n{}\n", flags, roff(option.help));
  }
  return text;
}

std::string builtin_names() {
  std::string names;
  for (const fuzz::Builtin& builtin : fuzz::builtins())
    names.append(names.empty() ? "" : " ") += builtin.name;
  return names;
}

std::string manual_page() {
  std::string sections;
  for (const Command* command : commands()) {
    sections += fmt::format(".SS \"{} {}\"\n{}\n.IP\n.EX\nlockstep {}\n.EE\n{}", command->name,
                            roff(command->arguments), roff(command->summary), roff(command->example),
                            option_list(command->options));
  }
  return fmt::format(R"(.TH LOCKSTEP 1 "" "lockstep {}" "User Commands"
.nh
.ad l
.SH NAME
lockstep \- differential fuzzing and verification against naive oracles
.SH SYNOPSIS
\fBlockstep\fR \fICOMMAND\fR [\fIARGUMENTS\fR] [\fIOPTIONS\fR]
.SH DESCRIPTION
lockstep runs a fast program and a naive one on the same cases, and when they disagree,
hands you the smallest valid input that shows it.
.PP
\fIPROBLEM\fR is a .spec file, or one of the built-in names: {}.
\fIPROGRAM\fR is a source file, an executable or a quoted command line.
.SH COMMANDS
{}.SH OPTIONS OF EVERY COMMAND
{}.SH EXIT STATUS
0 if nothing is wrong, 1 for a finding, 2 if the job could not be done, and 130 if it was interrupted.
.SH ENVIRONMENT
.TP
.B LOCKSTEP_CACHE
where built programs are kept
.TP
.B NO_COLOR
turns colour off
.SH FILES
.TP
.I lockstep.conf
defaults for the options, in the working directory
.TP
.I .lockstep/NAME
a problem's corpus
.SH SEE ALSO
The guides in \fIshare/doc/lockstep\fR, under the prefix that lockstep is installed in.
)",
                     fuzz::version(), builtin_names(), sections, option_list(shared_options()));
}

/// Extends the script's lists of all flags, and of those that take a value.
std::string flag_lists(std::span<const Option> options) {
  std::string flags;
  std::string valued;
  for (const Option& option : options) {
    for (const std::string& flag : spellings(option)) {
      flags += flag + ' ';
      if (!option.value.empty()) valued += flag + ' ';
    }
  }
  return fmt::format("flags+='{}' valued+='{}'", flags, valued);
}

std::string completion() {
  std::string names;
  std::string branches;
  for (const Command* command : commands()) {
    names += fmt::format("{} ", command->name);
    branches +=
        fmt::format("    {}) {}{} ;;\n", command == &kMinimise ? "minimise | minimize" : command->name,
                    flag_lists(command->options),
                    command->arguments.find("PROBLEM") < 2 ? " problems='" + builtin_names() + "'" : "");
  }
  return fmt::format(R"sh(# bash completion for lockstep. With no match, bash completes a file's name.
_lockstep() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD - 1]}}
  local flags='' valued=' ' problems=''
  {}
  case ${{COMP_WORDS[1]}} in
{}  esac
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    mapfile -t COMPREPLY < <(compgen -W '{}--help --version' -- "$current")
  elif [[ $valued == *" $previous "* ]]; then
    return
  elif [[ $current == -* ]]; then
    mapfile -t COMPREPLY < <(compgen -W "$flags" -- "$current")
  elif ((COMP_CWORD == 2)) && [[ $problems ]]; then
    mapfile -t COMPREPLY < <(
      compgen -W "$problems" -- "$current"
      compgen -f -X '!*.spec' -- "$current"
      compgen -d -- "$current"
    )
  fi
}}
complete -o default -o filenames -F _lockstep lockstep
)sh",
                     flag_lists(shared_options()), branches, names);
}

}  // namespace
}  // namespace lockstep::cli

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: lockstep_manual MANUAL_PAGE COMPLETION");
  lockstep::runner::save_file(argv[1], lockstep::cli::manual_page());
  lockstep::runner::save_file(argv[2], lockstep::cli::completion());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
