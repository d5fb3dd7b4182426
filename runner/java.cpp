#include "runner/java.hpp"

#include <algorithm>
#include <cctype>

#include "runner/embedded.hpp"
#include "runner/native.hpp"

namespace lockstep::runner {
namespace {

struct Outline {
  std::string text;  // with blanks for comments, whose encoding then does not matter
  std::string public_class;
};

// The length of the comment, literal, word or other character that the text begins with.
std::size_t java_token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*")) return through("*/");
  for (const std::string_view quote : {R"(""")", "\"", "'"}) {
    if (!text.starts_with(quote)) continue;
    std::size_t end = quote.size();
    while (end < text.size() && !text.substr(end).starts_with(quote)) end += text[end] == '\\' ? 2 : 1;
    return std::min(end + quote.size(), text.size());
  }
  const auto in_word = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c == '$' || c >= 0x80;
  };
  return std::max<std::size_t>(std::ranges::find_if_not(text, in_word) - text.begin(), 1);
}

Outline outline_of(std::string_view source) {
  Outline outline;
  int depth = 0;
  bool is_public = false;
  bool name_follows = false;
  for (std::string_view token; !source.empty(); source.remove_prefix(token.size())) {
    token = source.substr(0, java_token_length(source));
    const bool comment = token.starts_with("//") || token.starts_with("/*");
    for (const char c : token) outline.text += comment && c != '\n' ? ' ' : c;
    if (comment || std::isspace(static_cast<unsigned char>(token[0])) != 0) continue;
    if (name_follows && outline.public_class.empty() && token != "/") outline.public_class = token;
    depth += token == "{" ? 1 : token == "}" ? -1 : 0;
    is_public |= depth == 0 && token == "public";
    name_follows =
        is_public && depth == 0 &&
        (token == "class" || token == "interface" || token == "enum" || token == "record") &&
        !std::string_view(outline.text).substr(0, outline.text.size() - token.size()).ends_with('.');
  }
  return outline;
}

std::string sibling_tool(const Source& source, const std::string& name) {
  const std::string beside = std::filesystem::canonical(source.tool[0]).replace_filename(name);
  return exists(beside) ? beside : find_executable(name).value_or(name);
}

// Joining strings through invokedynamic would cost a millisecond in each new class loader.
Words javac(const Source& source, const std::string& classes) {
  return {sibling_tool(source, "javac"),
          "-J-XX:TieredStopAtLevel=1",
          "-J-XX:-UsePerfData",
          "-XDstringConcat=inline",
          "-encoding",
          "UTF-8",
          "-cp",
          classes,
          "-d",
          classes};
}

// Copies runtime/Host.java's classes into the build. Without them the program only runs more slowly.
void add_host(const Build& build) try {
  if (!exists(sibling_tool(build.source, "javac"))) return;
  const Id entry = build.cache.obtain(hash_of(embedded::runner_java_host(), tool_identity(build.source)),
                                      [&](ToolRunner& tools, const std::string& directory) {
                                        const std::string file = tools.scratch() + "/Host.java";
                                        write_file(file, embedded::runner_java_host());
                                        Build{build.source, build.variant, build.cache, tools, directory}.run(
                                            javac(build.source, directory + "/host") + Words{file});
                                        return Words{};
                                      });
  std::filesystem::copy(build.cache.directory(entry) + "/host", build.directory + "/host",
                        std::filesystem::copy_options::recursive);
} catch (const CompileError&) {
  return;
}

Artifact describe_machine(const Source& source, const std::string& directory, const Words& alone,
                          const Words& hosted) {
  const Words java{sibling_tool(source, "java"), "-Xss{stack}m",     "-Xmx{memory}m",
                   "-XX:+UseSerialGC",           "-XX:-UsePerfData", "-DONLINE_JUDGE=true"};
  Artifact artifact;
  artifact.command = java + alone;
  artifact.memory_allowance = 128 << 20;
  artifact.start_up_seconds = 0.5;  // for loading the platform's classes
  if (exists(directory + "/host")) {
    artifact.reusing_command = java +
                               Words{"-XX:+IgnoreUnrecognizedVMOptions",
                                     "-XX:+UnlockDiagnosticVMOptions",
                                     "-XX:-BytecodeVerificationRemote",
                                     "-XX:-OmitStackTraceInFastThrow",
                                     "--add-opens=java.base/java.io=ALL-UNNAMED",
                                     "-cp",
                                     directory + "/host",
                                     "lockstep.Host"} +
                               hosted;
  } else {
    artifact.handicap = "keeping one virtual machine needs javac 9 or later";
  }
  return artifact;
}

}  // namespace

std::string public_class_of(std::string_view source) { return outline_of(source).public_class; }

Words build_java(const Build& build) {
  const Outline outline = outline_of(build.source.text);
  // javac wants a file to be named after its public class; contestants' files seldom are.
  const std::string named = outline.public_class.empty()
                                ? std::filesystem::path(build.source.path).stem().string()
                                : outline.public_class;
  const std::string file = build.tools.scratch() + "/" + named + ".java";
  const std::string classes = build.directory + "/classes";
  write_file(file, outline.text);
  build.run(javac(build.source, classes) + Words{file} + build.source.flags);
  // Class files hold a method's name, after its length, and its type as plain text.
  Words mains;
  std::error_code none;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(classes, none)) {
    const std::string bytes = entry.is_regular_file() ? read_file(entry.path()) : "";
    if (bytes.find("\x04main") == std::string::npos ||
        bytes.find("([Ljava/lang/String;)V") == std::string::npos)
      continue;
    std::string name = entry.path().lexically_relative(classes).replace_extension();
    std::replace(name.begin(), name.end(), '/', '.');
    mains.insert(entry.path().stem() == named ? mains.begin() : mains.end(), name);
  }
  if (mains.empty()) throw CompileError(build.source.path, "no class has a main method");
  write_file(build.directory + "/main", mains.front());
  add_host(build);
  return build.source.flags;
}

Artifact describe_java(const Source& source, const std::string& directory, const Cache& /*cache*/) {
  const Words program{directory + "/classes", read_file(directory + "/main")};
  return describe_machine(source, directory, Words{"-cp"} + program, program);
}

Words build_jar(const Build& build) {
  if (!build.source.text.starts_with("PK")) throw CompileError(build.source.path, "it is not a Java archive");
  add_host(build);
  return {};
}

// It stays where it is, since its manifest may name others beside it.
Artifact describe_jar(const Source& source, const std::string& directory, const Cache& /*cache*/) {
  return describe_machine(source, directory, {"-jar", source.path}, {source.path, "-"});
}

}  // namespace lockstep::runner
