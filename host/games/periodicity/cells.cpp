#include "host/games/periodicity/cells.hpp"

#include <numeric>

namespace nimbit::periodic {
namespace {

// Adds the cells of the runs from `axis` on, each `weight` times. `outer` is the place in the
// folded box that the earlier axes give.
void add_runs(const Table& table, const Selection& cells, std::size_t axis, u64 outer,
              const mpz_class& weight, u64 wanted, const Deadline& deadline, Tally& tally) {
  constexpr u64 kStepsForAPlace = 200;
  const auto& [steps, count] = cells.runs[axis];
  const mpz_class step = abs(steps[axis]);
  const u64 period = table.period(axis);
  // Past the threshold, the run comes back to a place after this many steps.
  const u64 cycle = period / std::gcd(period, mpz_class(step % period).get_ui());
  const mpz_class rise = cycle * step / period * table.saltus;
  mpz_class x = cells.origin[axis] - (steps[axis] < 0 ? count - 1 : mpz_class(0)) * step;
  for (u64 index = 0, in_cycle = 0; index < count && in_cycle < cycle; ++index, x += step) {
    deadline.spend(kStepsForAPlace);
    const bool recurs = x >= table.threshold(axis);
    in_cycle += recurs ? 1 : 0;
    const mpz_class times = recurs ? (count - index - 1) / cycle + 1 : mpz_class(1);
    const u64 place = outer * table.side(axis) + table.axes[axis].fold(x);
    if (axis + 1 < table.axes.size()) {
      add_runs(table, cells, axis + 1, place, weight * times, wanted, deadline, tally);
      continue;
    }
    const mpz_class first = table.saltus == 0 ? table.values[place] : table.at(x);
    const mpz_class last = first + (times - 1) * rise;
    tally.sum += weight * times * (first + last) / 2;
    tally.max = std::max(tally.max, last);
    if (wanted < first || wanted > last) continue;
    if (rise == 0) tally.with_value += weight * times;
    if (rise != 0 && (wanted - first) % rise == 0) tally.with_value += weight;
  }
}

// Reads stretches of rows. Without a saltus, a stretch is kept and serves again where it recurs.
class RowReader {
 public:
  RowReader(const Table& table, const Selection& cells, const TableShape& shape)
      : table_(table), cells_(cells), shape_(shape), axis_(table.axes.size() - 1) {}

  // Returns a stretch that begins with this cell of the selection, as a block that begins with 0.
  const CellBlock& read(u64 cell) {
    constexpr u64 kLeastLength = 1 << 12;
    const u64 columns = shape_.sizes.back();
    const u64 count =
        std::min(columns - cell % columns, round_up(kLeastLength, table_.period(axis_)));
    const mpz_class& step = cells_.runs.back().step[axis_];
    const LongPoint least = cells_.position(step < 0 ? cell + count - 1 : cell);
    u64 start = 0;
    for (std::size_t axis = 0; axis <= axis_; ++axis)
      start = start * table_.side(axis) + table_.axes[axis].fold(least[axis]);
    if (std::exchange(start_, start) == start && stretch_->count() == count && table_.saltus == 0)
      return *stretch_;
    stretch_.emplace(0, count, shape_.digits());
    // A value from 2^64 on is only compared with the selected value, which is smaller.
    const auto capped = [](const mpz_class& number) {
      return number.fits_ulong_p() ? number.get_ui() : u128{kMaxU64} + 1;
    };
    const u64 period = table_.period(axis_);
    const u64 side = table_.side(axis_);
    const mpz_class skipped = std::max<mpz_class>(abs(step) - side, 0) / period;  // whole periods
    const u64 short_step = mpz_class(abs(step) - skipped * period).get_ui();
    const u128 skipped_rise = capped(skipped * table_.saltus);
    u64 x = start % side;
    u128 lift = capped((least[axis_] - x) / period * table_.saltus);
    const u32* const row = &table_.values[start - x];
    for (u64 i = 0; i < count; ++i) {
      const u128 value = row[x] + lift;
      const u32 is_selected = value == shape_.selected_value ? 1 : 0;
      const u32 shown = shape_.selected_value ? is_selected : static_cast<u32>(value);
      stretch_->set(step < 0 ? count - 1 - i : i, shown);
      if ((x += short_step) < side) continue;
      const u64 periods = (x - table_.threshold(axis_)) / period;
      x -= periods * period;
      lift += skipped_rise + u128{periods} * table_.saltus;
    }
    return *stretch_;
  }

 private:
  const Table& table_;
  const Selection& cells_;
  const TableShape& shape_;
  std::size_t axis_;     // along the rows
  u64 start_ = kMaxU64;  // the place in the folded box of the stretch's least position
  std::optional<CellBlock> stretch_;
};

}  // namespace

Tally tally(const Table& table, const Selection& cells, u64 value, const Deadline& deadline) {
  Tally tally;
  add_runs(table, cells, 0, 0, 1, value, deadline, tally);
  return tally;
}

void require_readable(const Selection& cells) {
  if (cells.cells() <= u64{1} << 44) return;
  throw Refusal("the box is too big to be read cell by cell: the limit is 2^44 cells",
                "keep a part with `window`");
}

CellStream stream_of(Table table, const Selection& cells, const TableShape& shape,
                     const RunOptions& options, Journal* journal, const Report& report) {
  const auto run = [=, table = std::move(table)](const BlockSink& sink) {
    RowReader reader(table, cells, shape);
    BlockBuilder builder(shape, sink, journal);
    u64 cell = 0;
    const SavedState kept(journal, kStreamState, [&](Archive& archive) {
      archive(cell);
      Archive::require(cell <= shape.cells());
    });
    options.expect_work(shape.cells() - cell);
    while (cell < shape.cells()) {
      const CellBlock& stretch = reader.read(cell);
      builder.append(stretch, 0, stretch.count());
      cell += stretch.count();
      options.count_work(stretch.count());
      save_if_due(journal);
    }
    return report;
  };
  return {.shape = shape, .run = run, .journal = journal};
}

}  // namespace nimbit::periodic
