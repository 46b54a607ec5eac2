// One page with no scripts, which loads nothing, so that it can be opened from a CI artifact.
#include "harness/reports/findings_table.hpp"
#include "harness/reports/markup.hpp"
#include "harness/reports/plot.hpp"
#include "harness/reports/report.hpp"

namespace harness {
namespace {

constexpr size_t kCasesOnPage = 200;

constexpr std::string_view kPageHead = R"html(<!doctype html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --faint: #8883; --dim: #777; --bad: #d33; --good: #2a7 }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; border-bottom: 1px solid var(--faint) }
h3 { margin: 0 0 .5rem; font-size: 1rem }
pre, code { font: 13px/1.6 ui-monospace, monospace; white-space: pre-wrap; margin: 0;
  unicode-bidi: bidi-override }
article { border: 1px solid var(--faint); border-left: 4px solid var(--bad); border-radius: 4px;
  padding: .75rem 1rem; margin: 1rem 0 }
article.known { border-left-color: var(--dim) }
article.gone { border-left-color: var(--good) }
table { border-collapse: collapse; margin: .5rem 0 }
th, td { text-align: left; vertical-align: baseline; padding: .1rem 1rem .1rem 0 }
th { color: var(--dim); font-weight: normal; overflow-wrap: normal }
.counts td + td, .counts th + th { text-align: right; overflow-wrap: normal }
.findings { width: 100% }
.findings tr + tr { border-top: 1px solid var(--faint) }
.findings td { white-space: nowrap }
.findings tr > :last-child { text-align: right }
.subject, .copy { background: #8881; padding: .2rem .5rem; border-radius: 3px }
.copy { user-select: all; margin: .4rem 0 }
mark { background: #f5a62366; color: inherit; border-bottom: 2px solid #d80 }
mark:empty { border-left: 3px solid #d80 }
mark + mark { margin-left: 2px }
i { font-style: normal; color: #58c }
summary { cursor: pointer; color: var(--dim) }
.problem { color: var(--bad); font-weight: bold }
svg { max-width: 40rem; display: block }
svg text { font-size: 11px; fill: var(--dim); text-anchor: middle }
.grid { stroke: var(--faint) }
.line { stroke: var(--bad); stroke-width: 2; fill: none }
</style>
)html";

std::string paragraphs(const Strings& texts, std::string_view style) {
  std::string html;
  for (const std::string& text : texts)
    html += fmt::format("<p class=\"{}\">{}</p>\n", style, markup_text(text));
  return html;
}

std::string disclosure(const std::string& title, const std::string& body) {
  return fmt::format("<details><summary>{}</summary>\n{}</details>\n", title, body);
}

std::string findings_html(const Report& report) {
  const FindingsTable table = findings_table(report.suites);
  if (table.rows.empty()) return "";
  const bool several = report.suites.size() > 1;
  std::string html = fmt::format(
      "<table class=\"findings\"><tr>{}<th>finding<th>wrong<th>kind<th>pattern<th>hits\n",
      several ? "<th>suite" : "");
  for (const FindingRow& row : table.rows) {
    html += fmt::format(
        "<tr>{0}<td>{1} <a href=\"#{2}\">{2}</a><td>{3}<td>{4}<td><code>{5}</code><td>{6}\n",
        several ? "<td>" + markup_text(row.suite) : "", row.status, markup_text(row.id), row.wrong,
        row.kind, markup_text(row.pattern), row.hits);
  }
  return html + "</table>\n" +
         (table.omitted.empty()
              ? ""
              : paragraphs({table.omitted + ". Each suite lists its own below."}, "note"));
}

std::string finding_article(const Report& report, const SuiteReport& suite,
                            const Finding& finding) {
  const Evidence& evidence = finding.form().evidence;
  std::string rows;
  // The two answers follow the subject, and each is shown on a copy of it.
  Strings answers;
  for (const auto& [label, value] : details_of(suite, finding)) {
    if (label == "subject" && answers.empty()) {
      answers = {evidence.reference_answer, evidence.engine_answer};
      continue;
    }
    rows += fmt::format("<tr><th>{}<td>", markup_text(label));
    if (!answers.empty()) {
      rows += fmt::format("<pre class=\"subject\">{}</pre>",
                          marked_subject(evidence.stored.text.content, answers.back(),
                                         evidence.stored.flags.has("all")));
      answers.pop_back();
    }
    rows += fmt::format("<pre>{}</pre>\n", markup_text(value));
  }
  const auto to_copy = [](const std::string& text) {
    return fmt::format("<pre class=\"copy\">{}</pre>\n", markup_text(text));
  };
  return fmt::format(
      "<article class=\"{0}\" id=\"{1}\"><h3>{0} <code>{1}</code>: {2}, "
      "{3}</h3>\n<table>{4}</table>\n{5}{6}</article>\n",
      name(finding.status), markup_text(finding.id), name(evidence.kind),
      counted(finding.hits(), "hit"), rows, to_copy(finding.replay),
      finding.entry.empty()
          ? disclosure("Ledger entry",
                       to_copy(write_entry(entry_for(report, suite, finding), kCasesOnPage)))
          : "");
}

std::string tally_tables(const Tally& tally) {
  std::string skips;
  for (const auto& [reason, number] : tally.skips)
    skips += fmt::format("<tr><td>{}<td>{}\n", markup_text(reason), number);
  const std::string constructs = construct_rows(tally, "<tr><td>{}<td>{}<td>{}<td>{}\n");
  const auto table = [](const std::string& title, std::string_view header,
                        const std::string& rows) {
    return rows.empty()
               ? ""
               : disclosure(title, fmt::format("<table class=\"counts\"><tr>{}\n{}</table>", header,
                                               rows));
  };
  return table("Skipped", "<th>why<th>checks", skips) +
         table("Constructs exercised", "<th>construct<th>generated<th>compiled<th>matched",
               constructs);
}

std::string suite_html(const Report& report, const SuiteReport& suite) {
  std::string failing;
  std::string known;
  for (const Finding& finding : suite.findings)
    (finding.fails() ? failing : known) += finding_article(report, suite, finding);
  Strings notes = suite.notes;
  if (!suite.tally.sizes.empty()) notes.push_back(describe_completeness(suite.tally));
  return fmt::format("<h2>{}</h2>\n<p>{}</p>\n", markup_text(suite.name),
                     markup_text(describe(suite))) +
         paragraphs(suite.problems, "problem") + paragraphs(notes, "note") + discovery_plot(suite) +
         tally_tables(suite.tally) + failing +
         (known.empty() ? "" : disclosure("Known differences", known));
}

}  // namespace

std::string to_html(const Report& report) {
  std::string html =
      fmt::format("{0}<title>harness: {1}</title>\n<h1>{1}</h1>\n<p>harness {2}, seed {3}.</p>\n",
                  kPageHead, report.summary(), markup_text(report.version), report.seed);
  html += findings_html(report) + paragraphs(report.notes, "note");
  for (const SuiteReport& suite : report.suites) html += suite_html(report, suite);
  return html + "</html>\n";
}

}  // namespace harness
