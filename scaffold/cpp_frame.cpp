// The C++ around the reading. It keeps to C++14, which some judges demand of a checker.
#include "scaffold/source.hpp"
#include "scaffold/writers.hpp"

namespace lockstep::scaffold {
namespace {

constexpr std::string_view kCppWideInput = R"code(
istream& operator>>(istream& in, __int128& value) {
  string text;
  in >> text;
  value = text[0] == '-' ? (__int128)stoll(text) : (__int128)stoull(text);
  return in;
}
)code";

constexpr Helper kCppHelpers[] = {
    {"read_line(", R"code(
string read_line(istream& in) {
  string line;
  getline(in, line);
  if (!line.empty() && line.back() == '\r') line.pop_back();
  return line;
}
)code"},
    {"end_line(", R"code(
void end_line(istream& in) {
  while (in.peek() == ' ' || in.peek() == '\t' || in.peek() == '\r') in.get();
  if (in.peek() == '\n') in.get();
}
)code"},
    {"skip_empty_lines(", R"code(
istream& skip_empty_lines(istream& in) {
  while (in.peek() == '\r' || in.peek() == '\n') in.get();
  return in;
}
)code"},
    {"read_array<", R"code(
// The rest of the line.
template <class T>
vector<T> read_array(istream& in) {
  istringstream line(read_line(in));
  vector<T> values;
  for (T value; !(line >> ws).eof() && line >> value;) values.push_back(value);
  return values;
}
)code"},
    {"at_end(", R"code(
bool at_end(istream& in) { return in.peek() == EOF; }
)code"},
    {"ends_at(", R"code(
// Whether the next line is `last`. Only then is it read.
bool ends_at(istream& in, const string& last) {
  if (at_end(in)) return true;
  const auto start = in.tellg();
  istringstream wanted(last);
  if (read_array<string>(in) == read_array<string>(wanted)) return true;
  in.seekg(start);
  return false;
}
)code"},
    {"= peek(", R"code(
// A token ahead, from 0, which stays unread.
string peek(istream& in, int position) {
  const auto start = in.tellg();
  string token;
  for (int i = 0; i <= position; ++i) in >> token;
  in.seekg(start);
  return token;
}
)code"},
    {"cut(", R"code(
// Takes that many characters off the front.
string cut(string& text, size_t length) {
  const string front = text.substr(0, length);
  text.erase(0, length);
  return front;
}
)code"},
    {"parse<", R"code(
template <class T>
T parse(const string& text) {
  istringstream in(text);
  T value{};
  in >> value;
  return value;
}
)code"},
    {"floor_div<", R"code(
template <class T>
T floor_div(T a, T b) { return a / b - (a % b != 0 && (a < 0) != (b < 0)); }
)code"},
    {"floor_mod<", R"code(
template <class T>
T floor_mod(T a, T b) { return a - floor_div<T>(a, b) * b; }
)code"},
    {"int_pow<", R"code(
template <class T>
T int_pow(T a, T b) { return b == 0 ? 1 : (b % 2 ? a : 1) * (b > 1 ? int_pow(a * a, b / 2) : 1); }
)code"},
    {"int_gcd<", R"code(
template <class T>
T int_gcd(T a, T b) { return b != 0 ? int_gcd(b, a % b) : a < 0 ? -a : a; }
)code"},
    {"count_ones<", R"code(
template <class T>
T count_ones(T a) { return a == 0 ? 0 : a % 2 + count_ones(a / 2); }
)code"},
    {"occurrences(", R"code(
long long occurrences(const string& s, const char* c) { return count(s.begin(), s.end(), *c); }
)code"},
    {"least_letter(", R"code(
long long least_letter(const string& s) { return s.empty() ? 255 : *min_element(s.begin(), s.end()); }
)code"},
    {"greatest_letter(", R"code(
long long greatest_letter(const string& s) { return s.empty() ? 0 : *max_element(s.begin(), s.end()); }
)code"},
    {"fold<", R"code(
template <class T, class Step>
T fold(size_t count, T result, Step step) {
  for (size_t i = 0; i < count; ++i) result = step(result, i);
  return result;
}
)code"},
};

constexpr std::string_view kCppJudging = R"code(
string feedback_dir;  // only in Kattis's protocol
int current_test = 0;

// The code is testlib's: 0 accepts, 1 rejects, and 3 blames the jury.
[[noreturn]] void quit(int code, string message) {
  if (current_test > 0) message = "test " + to_string(current_test) + ": " + message;
  cerr << (code == 0 ? "ok " : code == 1 ? "wrong answer " : "FAIL ") << message << endl;
  if (feedback_dir.empty()) exit(code);
  ofstream(feedback_dir + "/judgemessage.txt") << message << endl;
  exit(code == 3 ? 3 : 42 + code);
}

[[noreturn]] void fail(const string& message) { quit(3, message); }

void require(bool condition, const string& message = "a condition does not hold") {
  if (!condition) quit(1, message);
}

#undef assert
#define assert(...) \
  ((__VA_ARGS__) ? void() : quit(1, "line " + to_string(__LINE__) + ": assert(" #__VA_ARGS__ ")"))

// The contestant's output, or the jury's answer.
struct Tokens {
  istream* file;
  bool is_jury;
  long long count;
  string token;

  bool more() { return (*file >> ws).peek() != EOF; }

  string word(initializer_list<string> choices = {}) {
    int due = 0;  // bytes of a character in UTF-8
    bool valid = take();
    for (unsigned char c : token) {
      valid &= (c >> 6 == 2) == (due > 0) && c != 0xC0 && c != 0xC1 && c < 0xF5;
      due = due > 0 ? due - 1 : (c >= 0xC0) + (c >= 0xE0) + (c >= 0xF0);
    }
    if (find(choices.begin(), choices.end(), token) != choices.end()) return token;
    string what;
    for (const string& choice : choices) what += (what.empty() ? "" : " or ") + choice;
    if (!valid || due > 0 || !what.empty()) refuse(what.empty() ? "a word in UTF-8" : what);
    return token;
  }

  long long integer(long long low = LLONG_MIN, long long high = LLONG_MAX) {
    const long long value = take() ? strtoll(token.c_str(), nullptr, 10) : 0;
    if (token != to_string(value) || value < low || value > high)
      refuse("an integer" + (low == LLONG_MIN && high == LLONG_MAX ? "" : between(low, high)));
    return value;
  }

  vector<long long> integers(long long size, long long low = LLONG_MIN, long long high = LLONG_MAX) {
    vector<long long> values;
    while (size-- > 0) values.push_back(integer(low, high));
    return values;
  }

  double real(double low = -DBL_MAX, double high = DBL_MAX) {
    const bool plain = take() && token.find_first_not_of("0123456789+-.eE") == string::npos;
    char* end = nullptr;
    const double value = strtod(token.c_str(), &end);
    if (!plain || *end != '\0' || value < low || value > high)
      refuse("a number" + (low == -DBL_MAX && high == DBL_MAX ? "" : between(low, high)));
    return value;
  }

  bool take() {
    ++count;
    token.clear();
    if (*file >> setw(1 << 24) >> token && token.size() == 1 << 24) refuse("less than 16 MB");
    return !token.empty();
  }

  template <class T>
  static string between(T low, T high) {
    ostringstream text;
    text << " from " << low << " to " << high;
    return text.str();
  }

  [[noreturn]] void refuse(const string& what) {
    string shown = token.substr(0, 40);
    for (char& c : shown) c = c > ' ' && c <= '~' ? c : '?';
    const string problem = token.empty() ? "expected " + what + ", but the output has ended"
                                         : "token " + to_string(count) + " is '" + shown + "'; expected " + what;
    quit(is_jury ? 3 : 1, (is_jury ? "in the jury's answer, " : "") + problem);
  }
};

Tokens out{&cin, false, 0, ""}, jury{nullptr, true, 0, ""};
)code";

constexpr std::string_view kCppCheckerHelpers = R"code(
void until_edited() {
  if (out.count > 0) return;
  current_test = 0;
  if (!jury.more()) fail("the checker has no conditions yet, and no jury's answer to compare with");
  while (jury.more()) out.word({jury.word()});
}
)code";

constexpr std::string_view kCppInteractorHelpers = R"code(
void until_edited() {
  if (out.count == 0) fail("the interactor has no dialogue yet");
}

template <class T>
ostream& operator<<(ostream& line, const vector<T>& values) {
  for (size_t i = 0; i < values.size(); ++i) line << (i > 0 ? " " : "") << values[i];
  return line;
}

template <class T>
void say(const T& last) {
  cout << last << endl;
  if (!cout) quit(1, "the solution stopped reading before the dialogue was over");
}

template <class T, class... Rest>
void say(const T& first, const Rest&... rest) {
  cout << first << ' ';
  say(rest...);
}
)code";

/// {0} is the function, {1} opens the files, and {2} runs after the function.
constexpr std::string_view kCppVerdict = R"code(
int main(int argc, char** argv) {{
  ios::sync_with_stdio(false);
  const bool kattis = argc > 3 && ifstream(string(argv[3]) + "/.").is_open();  // a directory
  if (kattis) feedback_dir = argv[3];
{1}  jury.file = &answer;
  stringstream in;
  in << input.rdbuf();
  try {{
    {0}(in);
  }} catch (const exception& error) {{
    fail(error.what());
  }}
{2}  current_test = 0;
  if (out.more() && out.take()) out.refuse("the end of the output");
  quit(0, to_string(out.count) + " tokens");
}}
)code";

constexpr std::string_view kCppHelp =
    R"code(//   out.integer(low, high), out.integers(count, low, high), out.real(low, high), out.word(),
//   out.word({"YES", "NO"}) and out.more() read the contestant's output; the bounds are optional.
//   jury reads the jury's answer in the same way. With no oracle, it is a copy of the output.
//   require(condition, "message") and assert reject the output; fail("message") blames the jury.
)code";

struct CppFrame {
  std::string helpers;
  std::string_view head;  ///< down to the first statement that reads
  std::string stream;
  Inserts inserts;
  std::string tail;
};

CppFrame cpp_checker() {
  return {
      std::string(kCppJudging) + std::string(kCppCheckerHelpers),
      "void check(istream& in) {\n",
      "in",
      {"++current_test;\n", "\n// Your conditions go here.\n" + std::string(kCppHelp)},
      "\n  until_edited();  // Demands the jury's tokens if none was read. Delete it then.\n}\n" +
          fmt::format(
              kCppVerdict, "check",
              R"code(  if (argc < 4) fail("give INPUT OUTPUT ANSWER (testlib), or INPUT ANSWER FEEDBACK_DIR (Kattis)");
  ifstream input(argv[1]), output, answer(argv[kattis ? 2 : 3]);
  if (!kattis) output.open(argv[2]), out.file = &output;
  if (!input || !output || !answer) fail("a file cannot be opened");
)code",
              "")};
}

CppFrame cpp_interactor() {
  return {
      std::string(kCppJudging) + std::string(kCppInteractorHelpers),
      "void interact(istream& in) {\n",
      "in",
      {"++current_test;\n",
       "\n// The dialogue goes here.\n//   say(a, b) sends a line to the contestant, and flushes it.\n" +
           std::string(kCppHelp)},
      "\n  until_edited();  // Fails if nothing was read. Delete it once there is a dialogue.\n}\n" +
          fmt::format(
              kCppVerdict, "interact",
              R"code(  if (argc < 3) fail("give INPUT TOUT [ANSWER] (testlib), or INPUT ANSWER FEEDBACK_DIR (Kattis)");
  signal(SIGPIPE, SIG_IGN);
  ifstream input(argv[1]), answer;
  if (argc > 3) answer.open(argv[kattis ? 2 : 3]);
  if (!input || !answer || (!kattis && !ofstream(argv[2]))) fail("a file cannot be opened");
)code",
              "  cout.flush();\n  fclose(stdout);\n")};
}

CppFrame cpp_solution(const Plan& plan, Role role) {
  const bool direct = plan.needs_only_tokens();
  return {"",
          direct ? "int main() {\n  cin.tie(nullptr)->sync_with_stdio(false);\n"
                 : "int main() {\n  cin.sync_with_stdio(false);\n  stringstream in;\n  in << cin.rdbuf();\n",
          direct ? "cin" : "in",
          {"", "\n// " + std::string(work_of(role)) + "\n"},
          "}\n"};
}

std::string undefinitions(const Plan& plan) {
  std::set<std::string> names;
  for (const Variable& variable : plan.variables) names.insert(variable.name);
  for (const auto& [slot, name] : plan.slot_names) names.insert(name);
  std::erase_if(names, [](const std::string& name) { return !may_be_macro(name); });
  return names.empty() ? "" : fmt::format("\n#undef {}\n", fmt::join(names, "\n#undef "));
}

}  // namespace

std::string cpp_program(const Plan& plan, Role role) {
  const CppFrame frame = role == Role::checker      ? cpp_checker()
                         : role == Role::interactor ? cpp_interactor()
                                                    : cpp_solution(plan, role);
  const std::string reading = cpp_reading(plan, frame.inserts, frame.stream);
  std::string code =
      title(plan, role, "//") + "#include <bits/stdc++.h>\nusing namespace std;\n" + frame.helpers;
  if (std::ranges::count(plan.variables, Type::wide_integer, &Variable::type) > 0) code += kCppWideInput;
  code += helpers_for(reading, kCppHelpers) + undefinitions(plan) + cpp_records(plan);
  return code + "\n" + renaming_comment("//", plan.renamings) + std::string(frame.head) + reading +
         frame.tail;
}

}  // namespace lockstep::scaffold
