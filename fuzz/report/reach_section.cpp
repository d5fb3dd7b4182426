#include <fmt/format.h>

#include "fuzz/report/sections.hpp"

namespace lockstep::fuzz {
namespace {

double percent_of(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : 100.0 * static_cast<double>(part) / static_cast<double>(whole);
}

Html share_bar(const char* colour, double percent) {
  return html("<i class='{}' style='width:{:.1f}%'></i>", colour, percent);
}

Html titled_card(const char* title, const Html& body) {
  return html("<div class='card'><h4>{}</h4>{}</div>\n", title, body);
}

Html sizes_card(const Summary& total) {
  Html rows;
  for (const SourceTally& source : total.sources) {
    if (source.cases == 0) continue;
    Html bar = share_bar("oracle", percent_of(source.by_oracle, source.cases));
    bar += share_bar("reference", percent_of(source.by_reference, source.cases));
    rows += html("<tr><th>{}</th><td>{}</td><td class='bar'><div>{}</div></td><td>{:.0f}%</td></tr>",
                 source.name, fmt::to_string(fmt::group_digits(source.cases)), bar,
                 percent_of(source.by_oracle + source.by_reference, source.cases));
  }
  const std::string extent =
      total.progress.compared == 0
          ? "No answer was compared: only crashes and limits were judged."
          : fmt::format("Answers were compared on cases of up to {} lines. The largest case had {}.",
                        fmt::group_digits(total.largest_compared_lines),
                        fmt::group_digits(total.largest_lines));
  return titled_card(
      "Cases by size and source, and the share compared",
      html("<table>{}</table><p class='legend'><i class='swatch oracle'></i>with the oracle "
           "<i class='swatch reference'></i>with the reference <i class='swatch'></i>crashes and "
           "limits only</p><p>{}</p>",
           rows, extent));
}

Html operations_card(const Summary& total) {
  uint64_t all = 0;
  for (const auto& operation : total.operations) all += operation.second;
  Html rows;
  for (const auto& [name, count] : total.operations) {
    rows +=
        html("<tr><th>{}</th><td class='bar'><div>{}</div></td><td>{}</td></tr>", name,
             share_bar("oracle", percent_of(count, all)),
             count == 0 ? html("<b class='badge warn'>never</b>") : html("{:.1f}%", percent_of(count, all)));
  }
  return titled_card("Operations, in a sample of the cases", total.operations.empty()
                                                                 ? html("<p class='none'>none recorded</p>")
                                                                 : html("<table>{}</table>", rows));
}

Html bounds_card(const Digest& digest) {
  Html items;
  for (const std::string& bound : digest.total.missing_bounds)
    items += html("<li><code>{}</code></li>", bound);
  return titled_card("Bounds never reached",
                     items.markup.empty()
                         ? html("<p class='none'>{}</p>", digest.reach_known ? "none" : "no run has finished")
                         : html("<ul>{}</ul>", items));
}

Html unrun_lines_card(const Digest& digest) {
  const std::vector<UnrunLine>& lines = digest.total.unrun_lines;
  Html body;
  for (size_t i = 0; i < lines.size();) {
    const std::string& engine = lines[i].engine;
    Html rows;
    for (; i < lines.size() && lines[i].engine == engine; ++i)
      rows += html("<span data-line='{}'>{}\n</span>", lines[i].number, lines[i].text);
    body += html("<p><code>{}</code></p><pre class='listing'>{}</pre>", engine, rows);
  }
  if (lines.empty()) body = html("<p class='none'>{}</p>", digest.lines_known ? "none" : "not measured");
  return titled_card("Lines never run", body);
}

}  // namespace

Html reach_section(const Digest& digest) {
  if (digest.total.sources.empty()) return {};
  return html("<h3>Reach</h3><div class='columns'>{}<div class='stack'>{}{}</div></div>{}\n",
              sizes_card(digest.total), operations_card(digest.total), bounds_card(digest),
              unrun_lines_card(digest));
}

}  // namespace lockstep::fuzz
