#include "runner/java.hpp"

#include <algorithm>
#include <cctype>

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

}  // namespace

Words build_java(const Build& build) {
  const Outline outline = outline_of(build.source.text);
  // javac wants a file to be named after its public class; contestants' files seldom are.
  const std::string named = outline.public_class.empty()
                                ? std::filesystem::path(build.source.path).stem().string()
                                : outline.public_class;
  const std::string file = build.tools.scratch() + "/" + named + ".java";
  const std::string classes = build.directory + "/classes";
  write_file(file, outline.text);
  build.run(build.source.tool + Words{"-J-XX:TieredStopAtLevel=1", "-J-XX:-UsePerfData", "-encoding", "UTF-8",
                                      "-cp", classes, "-d", classes, file});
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
  return {};
}

Artifact describe_java(const Source& source, const std::string& directory, const Cache& /*cache*/) {
  std::string java = std::filesystem::canonical(source.tool[0]).replace_filename("java");
  if (!exists(java)) java = find_executable("java").value_or("java");
  Artifact artifact;
  artifact.command = {java,
                      "-Xss{stack}m",
                      "-Xmx{memory}m",
                      "-XX:+UseSerialGC",
                      "-XX:-UsePerfData",
                      "-DONLINE_JUDGE=true",
                      "-cp",
                      directory + "/classes",
                      read_file(directory + "/main")};
  artifact.memory_allowance = 128 << 20;
  return artifact;
}

}  // namespace lockstep::runner
