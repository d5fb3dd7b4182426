#include "fuzz/report/html.hpp"

#include <algorithm>

#include "spec/error.hpp"

namespace lockstep::fuzz {

std::string escape_html(std::string_view text) {
  std::string out;
  for (const char c : spec::printable(text)) {
    switch (c) {
      case '&': out += "&amp;"; break;
      case '<': out += "&lt;"; break;
      case '>': out += "&gt;"; break;
      case '"': out += "&quot;"; break;
      case '\'': out += "&#39;"; break;
      default: out += c;
    }
  }
  return out;
}

Html listing(std::string_view text, size_t marked) {
  constexpr size_t kFirstLines = 30, kAroundMark = 4, kLineBytes = 400;
  if (text.empty()) return html("<p class='none'>empty</p>");

  Html rows;
  size_t skipped = 0;
  const auto close_gap = [&] {
    if (skipped > 0)
      rows += html("<span class='gap'>… {} more line{}</span>", skipped, skipped > 1 ? "s" : "");
    skipped = 0;
  };
  for (size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (number > kFirstLines && (number + kAroundMark < marked || number > marked + kAroundMark)) {
      ++skipped;
      continue;
    }
    close_gap();
    const Html rest =
        line.size() > kLineBytes ? html("<i> … {} more bytes</i>", line.size() - kLineBytes) : Html{};
    rows += html("<{0} data-line='{1}'>{2}{3}\n</{0}>", number == marked ? "mark" : "span", number,
                 line.substr(0, kLineBytes), rest);
  }
  close_gap();
  return html("<pre class='listing'>{}</pre>", rows);
}

std::string compact_number(double number) {
  if (number < 999.5) return fmt::format("{:.3g}", number);
  for (const char unit : {'k', 'M', 'G'}) {
    number /= 1000;
    if (number < 999.5) return fmt::format("{:.3g}{}", number, unit);
  }
  return fmt::format("{:.0f}G", number);
}

std::string compact_time(double seconds) {
  if (seconds < 120) return fmt::format("{:.{}g} s", seconds, seconds < 99 ? 2 : 3);
  if (seconds < 7200) return fmt::format("{:.3g} min", seconds / 60);
  return compact_number(seconds / 3600) + " h";
}

}  // namespace lockstep::fuzz
