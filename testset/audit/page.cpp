#include "fuzz/findings/finding.hpp"
#include "fuzz/report/html.hpp"
#include "testset/audit/audit.hpp"

namespace lockstep::embedded {
std::string_view report_style();
}

namespace lockstep::testset::audit {
namespace {

using fuzz::Html;
using fuzz::html;

Html hole_card(const Hole& hole) {
  Html panes;
  for (const auto& [title, text] :
       {std::pair{"Input", &hole.input}, {"Answer", &hole.answer}, {"Output", &hole.output}}) {
    if (*text) panes += html("<div><h4>{}</h4>{}</div>", title, fuzz::listing(**text));
  }
  return html("<article><b class='badge {}'>{}</b><p>{}</p>{}<div class='panes'>{}</div>{}</article>\n",
              hole.fatal ? "bad" : "warn", to_string(hole.kind), hole.message,
              hole.diff.empty() ? Html() : html("<pre class='detail'>{}</pre>", hole.diff), panes,
              hole.closed_by.empty() ? Html() : html("<p>Closed by <code>{}</code>.</p>", hole.closed_by));
}

Html standings_table(const Report& report) {
  Html rows;
  for (const Standing& standing : report.submissions) {
    rows += html(
        "<tr><th>{}</th><td class='text'>{}</td><td class='text'><b class='badge {}'>{}</b></td><td "
        "class='text'>{}</td><td>{:.2f}</td></tr>\n",
        standing.name, standing.label,
        standing.verdict.empty() ? "warn"
        : standing.as_expected   ? "good"
                                 : "bad",
        standing.verdict.empty() ? "not finished" : standing.verdict, standing.test, standing.seconds);
  }
  return html(
      "<h3>Submissions</h3><div "
      "class='card'><table><thead><tr><th>Submission</th><th>Expected</th><th>Verdict</th>"
      "<th>On</th><td>Seconds</td></tr></thead>{}</table></div>\n",
      rows);
}

}  // namespace

std::string audit_page(const Problem& problem, const Report& report) {
  Html body;
  if (!report.holes.empty()) body += html("<h3>Holes</h3>\n");
  for (const Hole& hole : report.holes) body += hole_card(hole);
  Html gaps;
  for (const Gap& gap : report.gaps) gaps += html("<li><b>{}</b>: {}</li>", gap.what, gap.why);
  if (!report.gaps.empty()) body += html("<h3>Not checked</h3><div class='card'><ul>{}</ul></div>\n", gaps);
  body += standings_table(report);
  // Everything is escaped; the policy is a second line of defence.
  return html(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>lockstep audit: {}</title>
<style>{}</style></head>
<body><h1>lockstep audit</h1>
<h2>{} <b class='badge {}'>{}</b> <small>{}, {} tests, {} s</small></h2>
{}<footer>Written by lockstep {}.</footer></body></html>
)",
              problem.name, Html{std::string(embedded::report_style())}, problem.name,
              report.fails()                                ? "bad"
              : report.holes.empty() && report.gaps.empty() ? "good"
                                                            : "warn",
              conclusion_of(report), problem.format, problem.tests.size(), report.seconds, body,
              fuzz::version())
      .markup;
}

}  // namespace lockstep::testset::audit
