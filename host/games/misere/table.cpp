#include "host/games/misere/table.hpp"

#include <fmt/format.h>

#include "host/games/misere/turns.hpp"
#include "host/games/misere/verify.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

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

constexpr const char* kSecondSearch = "a second search";

// Finds the cells of a table. Outcomes come from the quotient or from the search, whichever is
// quicker, and Grundy values only from the search.
struct MisereCells {
  MisereCells(const HeapRules& rules, const TableShape& table)
      : turns(rules),
        shape(table),
        may_search(table.cells() <= GenusSearch::largest_heap(rules) + 1) {
    // The quotient may be infinite, and a table has no budget unless the user gives one.
    turns.quotient_seconds = tuning::kQuotientSeconds;
  }

  // A search is slow, so its first values are handed over before the others are known.
  CellBlock next_block(u64 first, const Deadline& deadline) {
    CellBlock block(first, std::min(may_search ? 8 : tuning::kBlockCells, shape.cells() - first),
                    shape.digits());
    if (!may_search) turns.reach({shape.cells() - 1}, deadline);
    const QuotientSearch& quotient = turns.quotient;
    for (u64 heap = first, place = kMaxU64; heap < block.end(); ++heap, ++place) {
      if (may_search && (shape.grundy || !turns.reach({heap}, deadline))) {
        has_searched = true;
        block.set(heap, value_to_cell(turns.search.of({heap}, deadline).misere[0], shape.grundy));
        continue;
      }
      // `place` runs through the heaps whose images are stored, and so saves a division for each.
      if (heap <= quotient.last_heap() || place > quotient.last_heap() || may_search)
        place = heap <= quotient.last_heap() ? heap : quotient.period().value().fold(heap);
      if (quotient.quotient().monoid().is_p[quotient.quotient().images()[place]])
        block.set(heap, 1);
    }
    return block;
  }

  Turns turns;
  const TableShape& shape;
  bool may_search;
  bool has_searched = false;
};

// Goes through the heaps [first, end), from where a checkpoint left off. step(heap, options, check)
// hands over that heap and perhaps later ones, and returns how many. The search's state is whole at
// every moment, so a stop in the middle of a heap loses nothing.
template <class Step>
Report through_heaps(const HeapRules& rules, u64 first, u64 end, GenusSearch& search,
                     RunOptions options, Journal* journal, const Step& step) {
  u64 next = first;
  const SavedState kept(journal, "misere", [&](Archive& archive) {
    archive(next);
    Archive::require(first <= next && next <= end);
    search.list(archive);
  });
  Report report = host_report(options, kBySearch);
  report.computed = end - next;
  if (options.verify == Verify::kCross) report.compared_with = kSecondSearch;
  options.expect_work(report.computed);
  report.verified = save_on_stop(journal, options.stop, [&](const std::stop_token& stop) {
    options.stop = stop;
    GenusCheck check(rules, options);
    while (next < end) {
      const u64 count = step(next, options, check);
      next += count;
      options.count_work(count);
      save_if_due(journal);
    }
    return check.verified();
  });
  return report;
}

void require_same_twice(bool same, u64 heap) {
  if (!same) throw Mismatch(fmt::format("near heap {}, {} has another value", heap, kSecondSearch));
}

Report stream_cells(const HeapRules& rules, const TableShape& shape, const RunOptions& given,
                    Journal* journal, const BlockSink& sink) {
  MisereCells cells(rules, shape);
  std::optional<MisereCells> second;
  if (given.verify == Verify::kCross) second.emplace(rules, shape);
  const auto step = [&](u64 first, const RunOptions& options, GenusCheck& check) {
    CellBlock block = cells.next_block(first, options.deadline());
    if (second) {
      CellBlock again = second->next_block(first, options.deadline());
      require_same_twice(std::ranges::equal(block.words(), again.words()), first);
    }
    for (u64 heap = first; heap < block.end() && !check.is_over(); ++heap) {
      if (shape.grundy) {
        check.check(heap, cells.turns.search.of({heap}, options.deadline()), false);
      } else {
        check.check_outcome(heap, block.value(heap) == 1);
      }
    }
    sink(block);
    return block.count();
  };
  Report report = through_heaps(rules, 0, shape.cells(), cells.turns.search, given, journal, step);
  if (!cells.has_searched)
    report.remark = host_report(given, "by the misere quotient, on the host").remark;
  return report;
}

}  // namespace

CellStream table(const HeapRules& rules, u64 size, bool grundy, const RunOptions& options,
                 Journal* journal) {
  if (grundy || options.checks_all()) require_searchable(rules, size);
  const TableShape shape{{size},
                         axis_names(1),
                         grundy,
                         grundy ? std::max<u64>(low_word(rules.most_options(size)), 1) : 1};
  return {shape,
          [=](const BlockSink& sink) { return stream_cells(rules, shape, options, journal, sink); },
          journal};
}

Report list_genera(const HeapRules& rules, u64 first, u64 end, const RunOptions& options,
                   Journal* journal, const std::function<void(u64, const std::string&)>& take) {
  require_searchable(rules, end);
  GenusSearch search(rules);
  GenusSearch second(rules);
  const auto step = [&](u64 heap, const RunOptions& stoppable, GenusCheck& check) {
    const Genus& genus = search.of({heap}, stoppable.deadline());
    if (options.verify == Verify::kCross)
      require_same_twice(genus == second.of({heap}, stoppable.deadline()), heap);
    check.check(heap, genus, true);
    take(heap, genus.text());
    return u64{1};
  };
  return through_heaps(rules, first, end, search, options, journal, step);
}

}  // namespace nimbit::misere
