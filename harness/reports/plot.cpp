#include "harness/reports/plot.hpp"

#include <cmath>

namespace harness {
namespace {

constexpr double kPlotLeft = 48;
constexpr double kPlotWidth = 560;
constexpr double kPlotBottom = 150;
constexpr double kPlotHeight = 130;

// How many generated cases it took to find each new cause, sorted. A fixed source counts as 1.
std::vector<uint64_t> cases_to_find(const SuiteReport& suite) {
  std::vector<uint64_t> firsts;
  for (const Finding& finding : suite.findings) {
    if (!finding.entry.empty()) continue;
    uint64_t& first = firsts.emplace_back(UINT64_MAX);
    for (const Form& form : finding.forms)
      first = std::min(first, is_drawn(form.source) ? form.number + 1 : 1);
  }
  std::ranges::sort(firsts);
  return firsts;
}

}  // namespace

std::string discovery_plot(const SuiteReport& suite) {
  uint64_t cases = 0;
  for (const auto& [source, counts] : suite.tally.sources)
    cases += is_drawn(source) ? counts.cases : 0;
  if (cases < 2) return "";
  const std::vector<uint64_t> firsts = cases_to_find(suite);
  // A shard skips case numbers, so a finding's number can exceed the count of cases.
  if (!firsts.empty()) cases = std::max(cases, firsts.back());
  const size_t top = std::max<size_t>(firsts.size(), 1);
  // Most causes come early, so the scale is logarithmic.
  const auto across = [&](uint64_t number) {
    return kPlotLeft + kPlotWidth * std::log(static_cast<double>(number)) /
                           std::log(static_cast<double>(cases));
  };
  const auto up = [&](size_t count) {
    return kPlotBottom - kPlotHeight * static_cast<double>(count) / static_cast<double>(top);
  };
  std::string svg =
      R"(<svg viewBox="0 0 640 196" role="img" aria-label="New causes against cases run">)";
  for (uint64_t power = 1; power <= cases && power < UINT64_MAX / 10; power *= 10) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4}</text>)",
        across(power), up(top), up(0), kPlotBottom + 16, power);
  }
  for (const size_t count : {size_t{0}, top}) {
    svg += fmt::format(R"(<path class="grid" d="M{0} {1}h{2}"/><text x="{3}" y="{4}">{5}</text>)",
                       kPlotLeft, up(count), kPlotWidth, kPlotLeft - 14, up(count) + 4, count);
  }
  svg += fmt::format(R"(<path class="line" d="M{} {})", kPlotLeft, up(0));
  for (size_t i = 0; i < firsts.size(); ++i)
    svg += fmt::format("H{:.1f}V{:.1f}", across(firsts[i]), up(i + 1));
  return svg +
         fmt::format(
             R"svg(H{}"/><text x="328" y="188">generated cases run</text>)svg"
             R"svg(<text transform="translate(14 85) rotate(-90)">new causes</text></svg>)svg",
             across(cases));
}

}  // namespace harness
