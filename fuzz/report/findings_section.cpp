#include <fmt/format.h>

#include <algorithm>

#include "fuzz/report/sections.hpp"

namespace lockstep::fuzz {
namespace {

Html finding_heading(const Finding& finding) {
  const Failure& failure = finding.failure;
  if (finding.engine.empty())
    return html("<b class='badge warn'>no record</b> a case saved without its verdict");
  std::string verdict(to_string(failure.verdict));
  std::replace(verdict.begin(), verdict.end(), '-', ' ');
  Html heading = html("<b class='badge bad'>{}</b> <code>{}</code>", verdict, finding.engine);
  if (!failure.site.empty()) heading += html(" <span class='site'>{}</span>", failure.site);
  if (failure.flaky) heading += html(" <b class='badge warn'>flaky</b>");
  return heading;
}

std::string finding_history(const FindingGroup& group) {
  const Finding& finding = group.smallest;
  const size_t lines = count_text_lines(finding.input);
  std::string text = fmt::format("{} line{}", lines, lines == 1 ? "" : "s");
  if (finding.original_lines > lines) text += fmt::format(", minimised from {}", finding.original_lines);
  if (!finding.minimal) text += " · may shrink further";
  if (finding.cases > 0) text += fmt::format(" · found after {} cases", fmt::group_digits(finding.cases));
  if (finding.failure.variant == runner::Variant::sanitized) text += " · under sanitizers";
  if (group.size > 1) text += fmt::format(" · the smallest of {} with this cause", group.size);
  return text;
}

Html difference_note(const Finding& finding) {
  const auto& difference = finding.failure.difference;
  if (!difference) return {};
  const auto token = [](const std::string& text) {
    return text.empty() ? html("nothing") : html("<code>{}</code>", text);
  };
  const Html place = finding.query_line > 0 ? html("The query on line {}", finding.query_line)
                                            : html("Token {} of the output", difference->token + 1);
  return html("<p class='difference'>{} should give {}, and the engine gives {}.</p>", place,
              token(difference->expected), token(difference->actual));
}

/// The line, from 1, that holds a token, from 0; or 0 if the text has too few.
size_t line_of_token(std::string_view text, size_t token) {
  constexpr std::string_view kSpace = " \t\n\r\v\f";
  size_t at = text.find_first_not_of(kSpace);
  for (; token > 0 && at != text.npos; --token)
    at = text.find_first_not_of(kSpace, text.find_first_of(kSpace, at));
  return at == text.npos ? 0 : 1 + std::count(text.begin(), text.begin() + at, '\n');
}

Html finding_card(const FindingGroup& group) {
  const Finding& finding = group.smallest;
  const Failure& failure = finding.failure;
  const auto pane = [](const std::string& title, const Html& body) {
    return html("<div><h4>{}</h4>{}</div>", title, body);
  };
  const auto output = [&](const std::string& text) {
    return listing(text, failure.difference ? line_of_token(text, failure.difference->token) : 0);
  };

  Html panes = pane("Case", listing(finding.input, finding.query_line));
  if (failure.answer) {
    panes += pane(failure.answered_by == Answer::Source::none
                      ? "Expected"
                      : "Expected, by the " + std::string(to_string(failure.answered_by)),
                  output(*failure.answer));
  }
  if (failure.difference || (!failure.output.empty() && failure.runs.empty()))
    panes += pane("Engine's output", output(failure.output));
  if (!failure.errors.empty()) panes += pane("Engine's stderr", listing(failure.errors, 0));
  if (!failure.dialogue.empty()) panes += pane("Dialogue", listing(failure.dialogue, 0));
  for (const ShownRun& run : failure.runs) {
    if (run.input) panes += pane("Input: " + run.title, listing(*run.input, 0));
    panes += pane("Output: " + run.title, listing(run.output, 0));
  }

  Html notes = difference_note(finding);
  if (!failure.detail.empty()) notes += html("<pre class='detail'>{}</pre>", failure.detail);
  if (!failure.hint.empty()) notes += html("<p class='difference'>{}</p>", failure.hint);
  Html facts = html("<dt>saved</dt><dd>{}</dd>", finding.path);
  if (!finding.replay.empty()) facts += html("<dt>replay</dt><dd class='command'>{}</dd>", finding.replay);
  return html(
      "<article><header><div>{}</div><small>{}</small></header><div "
      "class='panes'>{}</div>{}<dl>{}</dl></article>\n",
      finding_heading(finding), finding_history(group), panes, notes, facts);
}

}  // namespace

Html findings_section(const Digest& digest) {
  Html section;
  if (!digest.groups.empty()) section += html("<h3>Findings</h3>");
  for (const FindingGroup& group : digest.groups) section += finding_card(group);
  if (digest.pending.empty()) return section;

  Html paths;
  for (const auto& path : digest.pending) paths += html("<li><code>{}</code></li>", path.string());
  section += html(
      "<h3>Failing cases not yet minimised</h3><div class='card'><p>A campaign was cut short while it "
      "minimised these. "
      "The next one on this corpus takes them up first.</p><ul>{}</ul></div>\n",
      paths);
  return section;
}

}  // namespace lockstep::fuzz
