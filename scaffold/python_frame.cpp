// The Python around the reading: the input, and for a checker or an interactor the judge's protocol.
#include "scaffold/source.hpp"
#include "scaffold/writers.hpp"

namespace lockstep::scaffold {
namespace {

/// int() refuses more, unless it is told otherwise.
constexpr size_t kDigitsThatPythonAllows = 4300;

constexpr Helper kPythonImports[] = {
    {"functools.reduce(", "import functools\n"},
    {"math.", "import math\n"},
    {"operator.xor", "import operator\n"},
    {"os.path", "import os\n"},
    {"re.", "import re\n"},
    {"sys.", "import sys\n"},
    {"traceback.", "import traceback\n"},
    {"Decimal(", "from decimal import Decimal\n"},
    {"SimpleNamespace(", "from types import SimpleNamespace\n"},
};

constexpr std::string_view kPythonInput = R"py(

class Input:
    WORD = re.compile(r"\s*(\S+)")

    def __init__(self, text):
        self.text, self.at = text, 0

    def word(self):
        found = self.WORD.match(self.text, self.at)
        self.at = found.end()
        return found.group(1)
)py";

constexpr Helper kPythonInputMethods[] = {
    {"self.take(", R"py(
    def take(self, pattern):
        start, self.at = self.at, re.compile(pattern).match(self.text, self.at).end()
        return self.text[start : self.at]
)py"},
    {".line()", R"py(
    def line(self):
        return self.take(r".*\n?").rstrip("\r\n")
)py"},
    {".end_line()", R"py(
    def end_line(self):
        self.take(r"[ \t\r]*\n?")
)py"},
    {".skip_blanks()", R"py(
    def skip_blanks(self):
        self.take(r"\s*")
        return self
)py"},
    {".skip_empty_lines()", R"py(
    def skip_empty_lines(self):
        self.take(r"[\r\n]*")
        return self
)py"},
    {".at_end()", R"py(
    def at_end(self):
        return self.at == len(self.text)
)py"},
    {".ends_at(", R"py(
    def ends_at(self, last):
        """Whether the next line is `last`. Only then is it read."""
        start = self.at
        if self.at_end() or self.line().split() == last.split():
            return True
        self.at = start
        return False
)py"},
    {".peek(", R"py(
    def peek(self, position):
        """A token ahead, from 0, which stays unread."""
        start = self.at
        words = [self.word() for _ in range(position + 1)]
        self.at = start
        return words[-1]
)py"},
};

constexpr std::string_view kPythonJudging = R"py(

# Nothing below needs editing.


class Failure(Exception):
    """The fault is the jury's, and not the contestant's."""


def fail(message):
    raise Failure(message)


def require(condition, message=""):
    if not condition:
        raise AssertionError(message)


class Tokens:
    """An output. `refuse` is called if it does not hold what is asked for."""

    def __init__(self, file, refuse):
        self.file, self.refuse = file, refuse
        self.ahead, self.partial, self.count, self.test = [], b"", 0, 0

    def more(self):
        while not self.ahead:
            chunk = self.file.read1(max(len(self.partial), 1 << 16))
            words = (self.partial + chunk).split()
            self.partial = words.pop() if chunk and not chunk[-1:].isspace() else b""
            if len(self.partial) > 1 << 24:
                self.refuse("a token is longer than 16 MB")
            self.ahead = words[::-1]
            if not chunk:
                break
        return bool(self.ahead)

    def take(self, what, convert):
        """The next token, converted. None, or a ValueError, means that it is not `what`."""
        self.count += 1
        if not self.more():
            self.refuse(f"expected {what}, but the output has ended")
        token = self.ahead.pop()
        try:
            value = convert(token.decode())
        except ValueError:
            value = None
        if value is None:
            self.refuse(f"token {self.count} is {repr(token[:40])[1:]}; expected {what}")
        return value

    def word(self, *choices):
        what = " or ".join(choices) or "a word in UTF-8"
        return self.take(what, lambda text: text if not choices or text in choices else None)

    def number(self, what, pattern, kind, low, high):
        def convert(text):
            value = kind(text) if re.fullmatch(pattern, text) else math.nan
            return value if low <= value <= high and abs(value) != math.inf else None

        bounded = (low, high) != (-math.inf, math.inf)
        return self.take(f"{what} from {low} to {high}" if bounded else what, convert)

    def integer(self, low=-math.inf, high=math.inf):
        return self.number("an integer", r"0|-?[1-9][0-9]*", int, low, high)

    def integers(self, count, low=-math.inf, high=math.inf):
        return [self.integer(low, high) for _ in range(count)]

    def real(self, low=-math.inf, high=math.inf):
        return self.number("a number", r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?", float, low, high)
)py";

constexpr std::string_view kPythonCheckerHelpers = R"py(

def until_edited(out, jury):
    if out.count > 0:
        return
    out.test = 0
    if not jury.more():
        fail("the checker has no conditions yet, and no jury's answer to compare with")
    while jury.more():
        out.word(jury.word())
)py";

constexpr std::string_view kPythonInteractorHelpers = R"py(

def until_edited(out):
    if out.count == 0:
        fail("the interactor has no dialogue yet")


def say(*values):
    print(*values, flush=True)


def hang_up():
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
)py";

/// {0} is the function, {1} the arguments in each protocol, {2} opens `output` and `answer`, and {3} and {4}
/// run after a dialogue and after a failed one.
constexpr std::string_view kPythonVerdict = R"py(

def judge(source, output, answer):
    out = Tokens(output, lambda problem: require(False, problem))
    jury = Tokens(answer, lambda problem: fail(f"in the jury's answer, {{problem}}"))
    try:
        {0}(source.read(), out, jury)
{3}        out.test = 0
        if out.more():
            out.take("the end of the output", lambda text: None)
        return "ok", f"{{out.count}} tokens"
    except AssertionError as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = [frame for frame in frames if frame.name != "require"][-1]
        message = str(error) or f"line {{frame.lineno}}: {{frame.line}}"
        return "wrong answer", f"test {{out.test}}: {{message}}" if out.test else message
{4}

def main():
    arguments = sys.argv[1:]
    kattis = len(arguments) > 2 and os.path.isdir(arguments[2])
    try:
{1}{2}        verdict, message = judge(open(arguments[0], encoding="utf-8-sig"), output, answer)
    except Failure as error:
        verdict, message = "FAIL", str(error)
    except Exception:
        verdict, message = "FAIL", traceback.format_exc()
    print(verdict, message, file=sys.stderr)
    if not kattis:
        sys.exit({{"ok": 0, "wrong answer": 1, "FAIL": 3}}[verdict])
    with open(os.path.join(arguments[2], "judgemessage.txt"), "w", encoding="utf-8") as feedback:
        print(message, file=feedback)
    sys.exit({{"ok": 42, "wrong answer": 43, "FAIL": 3}}[verdict])
)py";

struct PythonFrame {
  std::string_view head;  ///< down to the line that opens the function
  Inserts inserts;
  std::string_view last_line;
  std::string helpers;
};

constexpr std::string_view kPythonHelp =
    R"py(#   out.integer(low, high), out.integers(count, low, high), out.real(low, high), out.word(),
#   out.word("YES", "NO") and out.more() read the contestant's output; the bounds are optional.
#   jury reads the jury's answer in the same way. With no oracle, it is a copy of the output.
#   require(condition, "message") and assert reject the output; fail("message") blames the jury.
)py";

PythonFrame python_checker() {
  return {"def check(text, out, jury):\n",
          {"out.test += 1\n", "\n# Your conditions go here.\n" + std::string(kPythonHelp)},
          "\n    until_edited(out, jury)  # Demands the jury's tokens if none was read. Delete it then.\n",
          std::string(kPythonJudging) + std::string(kPythonCheckerHelpers) +
              fmt::format(kPythonVerdict, "check", R"py(        if len(arguments) < 3:
            fail("give INPUT OUTPUT ANSWER (testlib), or INPUT ANSWER FEEDBACK_DIR (Kattis)")
)py",
                          R"py(        output = sys.stdin.buffer if kattis else open(arguments[1], "rb")
        answer = open(arguments[1 if kattis else 2], "rb")
)py",
                          "", "")};
}

PythonFrame python_interactor() {
  return {"def interact(text, out, jury):\n",
          {"out.test += 1\n",
           "\n# The dialogue goes here.\n#   say(a, b) sends a line to the contestant, and flushes it.\n" +
               std::string(kPythonHelp)},
          "\n    until_edited(out)  # Fails if nothing was read. Delete it once there is a dialogue.\n",
          std::string(kPythonJudging) + std::string(kPythonInteractorHelpers) +
              fmt::format(kPythonVerdict, "interact", R"py(        if len(arguments) < 2:
            fail("give INPUT TOUT [ANSWER] (testlib), or INPUT ANSWER FEEDBACK_DIR (Kattis)")
)py",
                          R"py(        if not kattis:
            open(arguments[1], "w").close()
        sys.stdout = open(sys.stdout.fileno(), "w", buffering=1, encoding="utf-8", closefd=False)
        output = sys.stdin.buffer
        answer = open((arguments + [os.devnull])[1 if kattis else 2], "rb")
)py",
                          "        hang_up()\n", R"py(    except BrokenPipeError:
        hang_up()
        return "wrong answer", "the solution stopped reading before the dialogue was over"
)py")};
}

PythonFrame python_solution(Role role) {
  return {"def main():\n", {"", "\n# " + std::string(work_of(role)) + "\n"}};
}

}  // namespace

std::string python_program(const Plan& plan, Role role) {
  const PythonFrame frame = role == Role::checker      ? python_checker()
                            : role == Role::interactor ? python_interactor()
                                                       : python_solution(role);
  const std::string reading = python_reading(plan, frame.inserts);
  const std::string text = is_judge(role) ? "text" : "sys.stdin.read()";
  std::string code;
  if (std::ranges::any_of(plan.spec.fields, [&](const Field& field) {
        return big_digits(field) > kDigitsThatPythonAllows && plan.variables[field.id].type != Type::text;
      }))
    code += "\nif hasattr(sys, \"set_int_max_str_digits\"):\n    sys.set_int_max_str_digits(0)\n";
  code += "\n\n" + renaming_comment("#", plan.renamings) + std::string(frame.head);
  code += plan.needs_only_tokens() ? "    read = iter(" + text + ".split()).__next__\n"
                                   : "    inp = Input(" + text + ")\n    read = inp.word\n";
  code += reading + std::string(frame.last_line) + frame.helpers;
  if (!plan.needs_only_tokens())
    code += std::string(kPythonInput) + helpers_for(reading, kPythonInputMethods);
  code += "\n\nmain()\n";
  return "#!/usr/bin/env python3\n" + title(plan, role, "#") + helpers_for(code, kPythonImports) + code;
}

}  // namespace lockstep::scaffold
