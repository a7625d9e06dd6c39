#include "host/misere/table.hpp"

#include <fmt/format.h>

#include "host/misere/verify.hpp"
#include "host/run/backend.hpp"

namespace nimbit::misere {
namespace {

void require_searchable(const HeapRules& rules, u64 size) {
  if (const u64 largest = GenusSearch::largest_heap(rules); size > largest + 1) {
    throw Refusal(
        fmt::format(
            "misere values and genera take a search of all smaller sums, whose limit is heap {}",
            largest),
        "make `size` smaller; quotient and solve may serve larger heaps");
  }
}

constexpr const char* kBySearch = "by a search of all smaller sums, on the host";

// Outcomes come from the quotient, as far as that reaches in this time.
constexpr double kQuotientSeconds = 30;

Report stream(const HeapRules& rules, const TableShape& shape, const RunOptions& options,
              const BlockSink& sink) {
  const u64 size = shape.cells();
  const Deadline never = options.deadline();
  QuotientSearch quotient({rules});
  try {
    if (!shape.grundy) quotient.reach(size - 1, options.deadline(kQuotientSeconds));
  } catch (const Undecided& error) {
    if (size > GenusSearch::largest_heap(rules) + 1)
      throw Undecided(fmt::format("the misere quotient is known only up to heap {}: {}",
                                  quotient.last_heap(), error.what()));
  }
  const auto images = quotient.quotient().images();
  const u64 period = quotient.period() ? low_word(quotient.period()->period) : 0;
  const bool searches = shape.grundy || (period == 0 && images.size() < size);
  Report report =
      host_report(options, searches ? kBySearch : "by the misere quotient, on the host");
  GenusSearch search(rules);
  GenusCheck check(rules, options);
  options.expect_work(size);
  // A search is slow, so its first values are handed over before the others are known.
  const u64 block_cells = searches ? 8 : 1 << 22;
  for (u64 first = 0, place = 0; first < size; first += block_cells) {
    CellBlock block(first, std::min(block_cells, size - first), shape.digits());
    for (u64 heap = first; heap < block.end(); ++heap, ++place) {
      if (place == images.size()) place -= period;
      if (shape.grundy) {
        const Genus& genus = search.of({heap}, never);
        check.check(heap, genus, false);
        block.set(heap, genus.misere[0]);
        continue;
      }
      const bool is_p = place < images.size() ? quotient.quotient().monoid().is_p[images[place]]
                                              : search.of({heap}, never).misere[0] == 0;
      if (heap == check.verified()) check.check_outcome(heap, is_p);
      if (is_p) block.set(heap, 1);
    }
    sink(block);
    options.count_work(block.count());
  }
  report.computed = size;
  report.verified = check.verified();
  return report;
}

}  // namespace

CellStream table(const HeapRules& rules, u64 size, bool grundy, const RunOptions& options) {
  if (grundy || options.verify > Verify::kSample || options.backend == Backend::kReference)
    require_searchable(rules, size);
  const TableShape shape{{size},
                         axis_names(1),
                         grundy,
                         grundy ? std::max<u64>(low_word(rules.most_options(size)), 1) : 1};
  return {shape, [=](const BlockSink& sink) { return stream(rules, shape, options, sink); }};
}

Report list_genera(const HeapRules& rules, u64 first, u64 end, const RunOptions& options,
                   const std::function<void(u64, const std::string&)>& take) {
  require_searchable(rules, end);
  const Deadline never = options.deadline();
  Report report = host_report(options, kBySearch);
  GenusSearch search(rules);
  GenusCheck check(rules, options);
  options.expect_work(end - first);
  for (u64 heap = first; heap < end; ++heap) {
    const Genus& genus = search.of({heap}, never);
    check.check(heap, genus, true);
    take(heap, genus.text());
    options.count_work(1);
  }
  report.computed = end - first;
  report.verified = check.verified();
  return report;
}

}  // namespace nimbit::misere
