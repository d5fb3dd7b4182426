#include "fuzz/report/page.hpp"

#include <fmt/ranges.h>

#include "fuzz/report/sections.hpp"

namespace lockstep::embedded {
std::string_view report_style();
}

namespace lockstep::fuzz {
namespace {

Html outcome_badge(const Digest& digest) {
  const size_t groups = digest.groups.size();
  if (groups > 0) return html("<b class='badge bad'>{} finding{}</b>", groups, groups > 1 ? "s" : "");
  if (!digest.pending.empty()) return html("<b class='badge bad'>failing, not yet minimised</b>");
  if (digest.total.progress.cases == 0) return html("<b class='badge warn'>no cases judged</b>");
  return html("<b class='badge good'>nothing found</b>");
}

Html overview_table(const std::vector<Digest>& digests) {
  if (digests.size() < 2) return {};
  Html rows;
  for (size_t i = 0; i < digests.size(); ++i) {
    const Progress& total = digests[i].total.progress;
    rows += html(
        "<tr><th><a href='#problem{}'>{}</a></th><td "
        "class='text'>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
        i, digests[i].problem, outcome_badge(digests[i]), compact_number(total.cases),
        compact_time(total.seconds), total.edges);
  }
  return html(
      "<nav class='card'><table><thead><tr><th>Problem</th><th>Result</th><td>Cases</td><td>Time</td>"
      "<td>Edges</td></tr></thead>{}</table></nav>\n",
      rows);
}

Html total_tiles(const Digest& digest) {
  const Progress& total = digest.total.progress;
  Html tiles;
  const auto tile = [&](const std::string& value, const std::string& label) {
    tiles += html("<div><b>{}</b>{}</div>", value, label);
  };
  tile(compact_number(total.cases), "cases judged");
  // A run of a libFuzzer target tells no more than its cases and its coverage.
  if (!digest.total.sources.empty()) {
    tile(compact_number(total.compared), "answers compared");
    tile(compact_number(total.sanitized), "under sanitizers");
  }
  tile(compact_time(total.seconds),
       digest.runs.size() == 1 ? "in 1 run" : fmt::format("in {} runs", digest.runs.size()));
  tile(compact_number(total.edges), "edges run");
  if (digest.coverage_cases > 0) tile(compact_number(digest.coverage_cases), "kept for coverage");
  return html("<div class='tiles'>{}</div>\n", tiles);
}

Html message_list(const char* title, const std::vector<std::string>& messages) {
  constexpr size_t kShown = 50;
  if (messages.empty()) return {};
  Html items;
  for (size_t i = 0; i < messages.size() && i < kShown; ++i) items += html("<li>{}</li>", messages[i]);
  if (messages.size() > kShown) items += html("<li>… and {} more</li>", messages.size() - kShown);
  return html("<h3>{}</h3><div class='card'><ul>{}</ul></div>\n", title, items);
}

Html problem_section(size_t index, const Digest& digest) {
  std::string place = digest.corpora.front().string();
  if (digest.corpora.size() > 1) place += fmt::format(" and {} more", digest.corpora.size() - 1);
  return html("<section id='problem{}'><h2>{} {} <small>{}</small></h2>\n{}{}{}{}{}{}</section>\n", index,
              digest.problem, outcome_badge(digest), place, total_tiles(digest), findings_section(digest),
              progress_section(digest), reach_section(digest),
              message_list("Warnings of the last run", digest.total.warnings),
              message_list("Files skipped", digest.skipped));
}

}  // namespace

std::string report_page(const std::vector<Digest>& digests) {
  Html sections;
  std::vector<std::string> names;
  for (size_t i = 0; i < digests.size(); ++i) {
    sections += problem_section(i, digests[i]);
    names.push_back(digests[i].problem);
  }
  // Everything is escaped; the policy is a second line of defence.
  return html(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lockstep report: {}</title>
<style>{}</style></head>
<body><h1>lockstep report</h1>
{}{}<footer>Written by lockstep {}. A finding stays in its corpus once it is fixed: its replay command tells
whether it still fails.</footer></body></html>
)",
              fmt::format("{}", fmt::join(names, ", ")), Html{std::string(embedded::report_style())},
              overview_table(digests), sections, version())
      .markup;
}

}  // namespace lockstep::fuzz
