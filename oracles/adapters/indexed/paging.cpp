#include "oracles/adapters/indexed/paging.hpp"

#include <set>

namespace harness {
namespace {

using ShownHit = std::pair<std::string, uint64_t>;

std::vector<ShownHit> hits_of(const Page& page) {
  std::vector<ShownHit> hits;
  for (const auto& [path, lines] : page.runs) {
    for (const uint64_t line : lines) hits.emplace_back(path, line);
  }
  return hits;
}

std::string show_hit(const ShownHit& hit) { return fmt::format("{}:{}", hit.first, hit.second); }

class Pager {
 public:
  Pager(const PagedQuery& query, const Paging& paging) : query_(query), paging_(paging) {
    for (const Answer& answer : query.whole) {
      matches_ += answer.lines().size();
      cut_ |= answer.through() == 0;
    }
  }

  PagingResult run(const PagingChecks& checks) {
    if (matches_ == 0) return {};
    try {
      if (matches_ > 1) repeat_first_page();
      if (checks.growing) walk(paging_.all_files_mode, paging_.grow_to, false);
      const uint64_t reach = paging_.offset ? checks.most_hits : paging_.grow_to;
      for (const std::string& mode : checks.defaults ? paging_.modes : Strings())
        walk(mode, std::min(reach, checks.most_hits), true);
    } catch (const UnansweredError& failure) {
      const Answer& answer = failure.answer;
      if (answer.is(Reason::kCrash)) throw;
      fault(Kind::kGap,
            fmt::format("a page is answered with `{}` {}", show(answer), answer.message));
    }
    return std::move(paging_result_);
  }

 private:
  void fault(Kind kind, const std::string& message) {
    if (std::ranges::find(paging_result_.faults, kind, &Difference::kind) !=
        paging_result_.faults.end())
      return;
    paging_result_.faults.push_back(
        {0, kind, {Reason::kInvalid, "pages", doing_ + ", " + message}, {YesOrNo{true}}});
    paging_result_.faults.back().reference.message =
        "the whole answer has " + counted(matches_, "line");
  }

  void repeat_first_page() {
    if (paging_.repeats < 2) return;
    doing_ = "fetching the first page again";
    const auto fetch = [&] { return query_.fetch(paging_.size, 0, paging_.modes.front()); };
    const Page first = fetch();
    for (uint64_t i = 1; i < paging_.repeats; ++i) {
      const Page again = fetch();
      if (again.runs == first.runs) continue;
      const auto before = hits_of(first);
      const auto now = hits_of(again);
      const auto [was, is] = std::ranges::mismatch(before, now);
      return fault(Kind::kUnstable,
                   fmt::format("hit {} was {} and then {}", was - before.begin() + 1,
                               was == before.end() ? "absent" : show_hit(*was),
                               is == now.end() ? "absent" : show_hit(*is)));
    }
  }

  // Walks the pages as a user would: the first, all files if some were skipped, then the rest.
  void walk(std::string mode, uint64_t most, bool defaults) {
    doing_ = !defaults      ? "loading ever longer lists"
             : mode.empty() ? "walking with the default limits"
                            : fmt::format("walking with the default limits in mode `{}`", mode);
    if (cut_ || matches_ > most) return leave_unchecked();
    uint64_t size = paging_.size;
    Page page = query_.fetch(size, 0, mode);
    if (page.partial && !paging_.all_files_mode.empty() && mode != paging_.all_files_mode)
      page = query_.fetch(size, 0, mode = paging_.all_files_mode);
    std::vector<ShownHit> shown = hits_of(page);
    std::set<uint64_t> totals;
    for (bool grew = true;;) {
      if (page.total && !page.partial) totals.insert(*page.total);
      const bool grows = size < paging_.grow_to;
      // Check for repeats at each size: a longer list may hide one, and with offsets may never end.
      if (!grew || !page.more.value_or(true) || (grows && repeats(shown))) break;
      if (!grows && (!defaults || !paging_.offset || shown.size() > 2 * most + size)) break;
      if (grows) size = std::min(size + paging_.size, paging_.grow_to);
      const size_t before = shown.size();
      page = grows ? query_.fetch(size, 0, mode) : query_.fetch(paging_.size, before, mode);
      if (grows) shown.clear();
      std::ranges::move(hits_of(page), std::back_inserter(shown));
      grew = shown.size() > before;
    }
    const bool ended = !page.more.value_or(true);
    const bool repeated = repeats(shown);
    if (repeated && !ended && size < paging_.grow_to) return;
    // Hits on file names take room too, so a list may fill up before it has every line.
    const bool full = !(defaults && paging_.offset) && !ended && shown.size() >= paging_.grow_to;
    if (const auto lost = missing_from(shown); !lost.empty()) {
      if (page.partial || full) return leave_unchecked();
      return fault(Kind::kGap, fmt::format("{} never shown, such as {}",
                                           counted(lost.size(), "line"), show_hit(lost.front())));
    }
    paging_result_.walked = true;
    totals.erase(shown.size());
    if (defaults && !repeated && !full && !totals.empty()) {
      fault(Kind::kTotal, fmt::format("the total is given as {}, and there are {}", *totals.begin(),
                                      counted(shown.size(), "hit")));
    }
  }

  void leave_unchecked() {
    paging_result_.unchecked.push_back(doing_ + ": the query has more hits than can be walked");
  }

  bool repeats(std::vector<ShownHit> shown) {
    std::ranges::sort(shown);
    const auto twice = std::ranges::adjacent_find(shown);
    if (twice != shown.end()) fault(Kind::kRepeated, show_hit(*twice) + " is shown twice");
    return twice != shown.end();
  }

  [[nodiscard]] std::vector<ShownHit> missing_from(std::vector<ShownHit> shown) const {
    std::ranges::sort(shown);
    std::vector<ShownHit> lost;
    for (size_t i = 0; i < query_.whole.size(); ++i) {
      for (const int64_t line : query_.whole[i].lines()) {
        ShownHit hit{query_.question.texts()[i].name, static_cast<uint64_t>(line)};
        if (!std::ranges::binary_search(shown, hit)) lost.push_back(std::move(hit));
      }
    }
    return lost;
  }

  const PagedQuery& query_;
  const Paging& paging_;
  uint64_t matches_ = 0;
  bool cut_ = false;
  std::string doing_;
  PagingResult paging_result_;
};

}  // namespace

PagingResult check_pages(const PagedQuery& query, const Paging& paging,
                         const PagingChecks& checks) {
  if (paging.size == 0) return {};
  if (!query.question.checks_all_pages) return Pager(query, paging).run(checks);
  // An unstable first page may come out the same a few times by chance.
  Paging thorough = paging;
  thorough.repeats = paging.repeats < 2 ? paging.repeats : 4 * paging.repeats;
  return Pager(query, thorough).run({true, true, checks.most_hits});
}

}  // namespace harness
