#include "host/games/heaps/heap_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/outcome.hpp"
#include "host/cells/box.hpp"
#include "host/games/heaps/mark.hpp"
#include "host/games/heaps/octal_sequence.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/cell_block.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

constexpr u64 kMostOctalCells = u64{1} << 48;

// Fills any range of a MARK-t table. A run is the t^k heaps that share their leading digits. Its
// values depend only on the automaton's state after those digits, and there are few states, so each
// state's run is computed once and then copied.
class MarkFill {
 public:
  // A run has at most `longest_run` cells, but at least t. Each thread needs its own MarkFill.
  MarkFill(MarkAutomaton automaton, bool grundy, u32 digits, u64 longest_run)
      : automaton_(automaton), grundy_(grundy), digits_(digits), run_length_(automaton.t()) {
    while (run_length_ <= longest_run / automaton.t()) run_length_ *= automaton.t();
  }

  CellBlock fill(u64 first, u64 count) {
    CellBlock block(first, count, digits_);
    for (u64 cell = first; cell < block.end();) {
      const u64 offset = cell % run_length_;
      const u64 taken = std::min(run_length_ - offset, block.end() - cell);
      const MarkAutomaton::State state = automaton_.read(cell / run_length_);
      // The first run occurs once, and a short table may lack the bits for all its values.
      if (state.size == 0 ||
          automaton_.t() > (grundy_ ? tuning::kLargestCopiedT : tuning::kLargestCopiedOutcomeT)) {
        expand(state, cell - offset, run_length_, cell, cell + taken, block);
      } else {
        block.copy(run_after(state), offset, cell, taken);
      }
      cell += taken;
    }
    return block;
  }

 private:
  // Sets the cells [first, end) of `block`, which lie in the run [start, start + length).
  void expand(MarkAutomaton::State state, u64 start, u64 length, u64 first, u64 end,
              CellBlock& block) const {
    const u64 part = length / automaton_.t();
    if (part > 1) {
      for (u64 digit = (first - start) / part; start + digit * part < end; ++digit) {
        const u64 from = start + digit * part;
        expand(automaton_.step(state, digit), from, part, std::max(first, from),
               std::min(end, from + part), block);
      }
      return;
    }
    // Of the t heaps that differ only in their last digit, only the first two can be P-positions.
    for (u64 cell = first; cell < (grundy_ ? end : std::min(end, start + 2)); ++cell) {
      const u64 value = automaton_.value(automaton_.step(state, cell - start));
      block.set(cell, value_to_cell(value, grundy_));
    }
  }

  const CellBlock& run_after(MarkAutomaton::State state) {
    const auto [place, added] = runs_.try_emplace(state.key(), 0, run_length_, digits_);
    if (added) expand(state, 0, run_length_, 0, run_length_, place->second);
    return place->second;
  }

  MarkAutomaton automaton_;
  bool grundy_;
  u32 digits_;
  u64 run_length_;
  std::map<std::tuple<u64, bool, bool, u8>, CellBlock> runs_;
};

void compare_cell(u64 heap, u32 found, u32 expected, std::string_view source) {
  if (found == expected) return;
  throw Mismatch(fmt::format("cell {} is {}, and {} has {}", heap, found, source, expected));
}

void compare_cells(const CellBlock& block, const CellBlock& cross, std::string_view source) {
  const u64 words = block.digits() * CellBlock::plane_words(block.count());
  if (std::equal(block.plane(0), block.plane(0) + words, cross.plane(0))) return;
  for (u64 cell = block.first(); cell < block.end(); ++cell) {
    compare_cell(cell, block.value(cell), cross.value(cell), source);
  }
}

Report stream_mark(const HeapJob& job, u32 digits, const RunOptions& options,
                   const BlockSink& sink) {
  Report report = host_report(options, "MARK-t has no device kernel, and ran on the host");
  u64 next = 0;
  const SavedState kept(job.journal, "mark", [&](Archive& archive) {
    archive(next);
    Archive::require(next <= job.size);
  });
  const u64 start = next;
  options.expect_work(job.size - start);
  const bool cross_checked = options.verify == Verify::kCross;
  if (cross_checked) report.compared_with = "a second tiling";
  const u64 block_cells = options.checks_all() ? tuning::kPlayedBlockCells : tuning::kBlockCells;
  const auto shape =
      PipelineShape::independent(divide_up(job.size - start, block_cells), options.threads);
  report.threads = std::max(shape.workers, 1U);
  const MarkAutomaton automaton(job.rules.mark, job.play.misere);
  std::vector<MarkFill> fills;
  std::vector<MarkFill> cross_fillers;
  for (unsigned worker = 0; worker < report.threads; ++worker) {
    fills.emplace_back(automaton, job.play.grundy, digits, tuning::kLongestCopiedRun);
    cross_fillers.emplace_back(automaton, job.play.grundy, digits,
                               tuning::kLongestCopiedRun / job.rules.mark);
  }
  Pipeline<CellBlock> pipeline(shape, [&](const Task& task) {
    const u64 first = start + task.index * block_cells;
    const u64 count = std::min(block_cells, job.size - first);
    CellBlock block = fills[task.worker].fill(first, count);
    if (job.intercept) job.intercept(block);
    if (cross_checked)
      compare_cells(block, cross_fillers[task.worker].fill(first, count), report.compared_with);
    return block;
  });
  HeapCheck check(job.rules, job.play.grundy, job.play.misere, options);
  while (const auto block = pipeline.next()) {
    const auto found = [&](u64 heap) -> u64 {
      const u32 cell = heap >= block->first()
                           ? block->value(heap)
                           : value_to_cell(automaton.value(automaton.read(heap)), job.play.grundy);
      return cell_to_value(cell, job.play.grundy);
    };
    const u64 effort = block->count() * digits / tuning::kHeapsForEachSampled;
    check.check(block->first(), block->end(), effort, found);
    sink(*block);
    options.count_work(block->count());
    next = block->end();
    save_if_due(job.journal);
  }
  report.computed = job.size - start;
  report.verified = check.verified();
  return report;
}

// The cells that follow the computed heaps, for a whole number of periods.
CellBlock whole_periods(const OctalSequence& sequence, bool grundy) {
  const u32 largest = grundy ? std::ranges::max(sequence.values()) : 1;
  CellBlock cycles(sequence.values().size(),
                   round_up(tuning::kLongestCopiedRun, low_word(sequence.period().value().period)),
                   highest_bit(largest | 1) + 1);
  for (u64 cell = cycles.first(); cell < cycles.end(); ++cell) {
    cycles.set(cell, value_to_cell(sequence.value(cell), grundy));
  }
  return cycles;
}

// Sets the cells of `block`. The cells beyond the computed heaps are copied from `cycles`, which is
// made when it is first needed.
void pack(const OctalSequence& sequence, bool grundy, std::optional<CellBlock>& cycles,
          CellBlock& block) {
  u64 cell = block.first();
  const u64 end = std::min<u64>(block.end(), sequence.values().size());
  for (; cell < end; cell = std::min(cell + 64, end)) {
    std::array<u32, 64> cells{};
    const u64 count = std::min<u64>(cells.size(), end - cell);
    std::ranges::transform(sequence.values().subspan(cell, count), cells.begin(),
                           [grundy](u16 value) { return value_to_cell(value, grundy); });
    pack_values(cells.data(), count, block, cell);
  }
  while (cell < block.end()) {
    if (!cycles) cycles = whole_periods(sequence, grundy);
    const u64 from = cycles->first() + (cell - cycles->first()) % cycles->count();
    const u64 taken = std::min(cycles->end() - from, block.end() - cell);
    block.copy(*cycles, from, cell, taken);
    cell += taken;
  }
}

Report stream_octal(const HeapJob& job, u32 digits, const RunOptions& options,
                    const BlockSink& sink) {
  OctalSequence sequence(job.rules, options, job.play.misere);
  std::optional<CellBlock> cycles;
  const bool check_all = options.verify == Verify::kCross || options.checks_all();
  const u64 stride = check_all ? 1 : tuning::kHeapsForEachSampled + 1;
  u64 first = 0;
  const SavedState kept(job.journal, "octal", [&](Archive& archive) {
    archive(first);
    sequence.list(archive);
    Archive::require(first <= job.size && (first == 0 || sequence.knows(first - 1)));
  });
  options.expect_work(job.size - first);
  while (first < job.size) {
    const u64 count = std::min(sequence.period() ? tuning::kBlockCells : tuning::kPlayedBlockCells,
                               job.size - first);
    for (; !sequence.knows(first + count - 1); save_if_due(job.journal))
      sequence.advance(first + count);
    CellBlock block(first, count, digits);
    pack(sequence, job.play.grundy, cycles, block);
    if (job.intercept) job.intercept(block);
    for (u64 cell = first; options.verify != Verify::kOff && cell < block.end(); cell += stride) {
      compare_cell(cell, block.value(cell), value_to_cell(sequence.value(cell), job.play.grundy),
                   "the sequence");
    }
    sink(block);
    options.count_work(count);
    first += count;
    save_if_due(job.journal);
  }
  Report report = sequence.report();
  if (sequence.period()) {
    report.remark += fmt::format("; from heap {} on, the cells repeat the proved period {}",
                                 sequence.values().size(), sequence.period()->period);
  }
  return report;
}

void check_limits(const HeapJob& job, u128 largest_value, const RunOptions& options) {
  const u128 cells = count_cells({job.size});
  const auto size = static_cast<double>(job.size);
  if (job.rules.mark == 0) {
    if (cells > kMostOctalCells) throw Refusal("the table is too big: the limit is 2^48 heaps");
    // An octal game may prove a period long before its table ends.
    if (job.rules.unequal) require_memory(8 * size, "this table", "make it smaller");
    return;
  }
  if (largest_value >= kMaxU32 || cells * largest_value > kMaxU64) {
    throw Refusal("the table is too big: its Grundy values could reach 2^32, or add up to 2^64",
                  "make it smaller");
  }
  if (options.checks_all()) {
    require_memory(reference::HeapTable::kBytesEach * size, "the reference's table",
                   "make it smaller, or use `backend` cpu `verify` cross");
  }
}

}  // namespace

CellStream heap_table(const HeapJob& job, const RunOptions& options) {
  const u128 largest = job.play.grundy ? std::max<u128>(job.rules.most_options(job.size), 1) : 1;
  check_limits(job, largest, options);
  const TableShape shape{
      {job.size}, axis_names(1), job.play.grundy, low_word(std::min<u128>(largest, kMaxU32))};
  return {shape,
          [job, options, digits = shape.digits()](const BlockSink& sink) {
            return (job.rules.mark != 0 ? stream_mark : stream_octal)(job, digits, options, sink);
          },
          job.journal};
}

}  // namespace nimbit
