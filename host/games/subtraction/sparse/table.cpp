#include "host/games/subtraction/sparse/table.hpp"

#include <fmt/format.h>

#include <cstring>
#include <random>

#include "host/base/machine.hpp"
#include "host/base/stopwatch.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::sparse {
namespace {

// A view, as stretches of cells that each lie in one row. Stretch i has `length` cells, `stride`
// columns apart, and begins at (x,y) + i (dx,dy).
struct Stretches {
  explicit Stretches(const Selection& view)
      : x(view.origin[0].get_si()), y(view.origin[1].get_si()) {
    for (const Selection::Run& run : view.runs) {
      if (run.count == 1) continue;
      if (run.step[0] == 0) {
        length = run.count.get_ui();
        stride = run.step[1].get_si();
      } else {
        count = run.count.get_ui();
        dx = run.step[0].get_si();
        dy = run.step[1].get_si();
      }
    }
  }

  [[nodiscard]] u64 row(u64 i) const { return static_cast<u64>(x + static_cast<i64>(i) * dx); }

  // The place of this column in stretch i. It is at least `length` if the column has none.
  [[nodiscard]] u64 place(u64 i, i64 column) const {
    const i64 distance = column - y - static_cast<i64>(i) * dy;
    if (stride == 1) return static_cast<u64>(distance);
    return distance % stride == 0 ? static_cast<u64>(distance / stride) : length;
  }

  i64 x;
  i64 y;
  i64 dx = 0;
  i64 dy = 0;
  u64 count = 1;
  i64 stride = 1;
  u64 length = 1;
};

class RowCheck {
 public:
  RowCheck(const Job& job, const reference::SparseGame& judge, const Rows& rows,
           const RunOptions& options)
      : job_(job),
        judge_(judge),
        rows_(rows),
        checks_all_(options.checks_all() || options.verify == Verify::kCross),
        seconds_(checks_all_ ? Deadline::kNever : options.whole_check_seconds),
        in_order_(checks_all_ || options.verify != Verify::kOff ? rows.done() : job.rows),
        sampled_(in_order_),
        random_(options.seed) {}

  // A row takes the reference time in proportion to its number, and checkpoints must not wait long.
  [[nodiscard]] u64 next_stop() const {
    constexpr u64 kWorkInATurn = 1 << 22;
    constexpr u64 kLeastWorkInARow = 1 << 12;
    if (!checks_all_) return job_.rows;
    const u64 each = (rows_.done() + kLeastWorkInARow) * job_.values * (judge_.moves.size() + 1);
    return lesser(rows_.done() + divide_up(kWorkInATurn, each), job_.rows);
  }

  // Checks some of the rows that are new since the last call. Throws Mismatch.
  void catch_up() {
    constexpr u64 kFirstRows = 256;
    const Stopwatch stopwatch;
    while (in_order_ < rows_.done() && (in_order_ < kFirstRows || stopwatch.seconds() < seconds_))
      check(in_order_++);
    seconds_ -= stopwatch.seconds();
    while (sampled_ < rows_.done()) {
      if (sampled_ >= in_order_) check(sampled_);
      const u64 last = sampled_ + 1 == job_.rows ? job_.rows : job_.rows - 1;
      sampled_ = lesser(sampled_ + 1 + random_() % (2 * sampled_ + 1), last);
    }
  }

  [[nodiscard]] u64 checked_rows() const { return checked_; }

 private:
  void check(u64 row) {
    for (u64 value = 0; value < job_.values; ++value) {
      const u64 found = rows_.table()[row * job_.values + value];
      const u64 expected =
          judge_.column_of(value, row, lesser(found + 1, job_.columns), rows_.table());
      if (found == expected) continue;
      throw Mismatch(fmt::format("position ({},{}): only the {} gives it the Grundy value {}", row,
                                 lesser(found, expected),
                                 found < expected ? "back end" : "reference", value));
    }
    ++checked_;
  }

  const Job& job_;
  const reference::SparseGame& judge_;
  const Rows& rows_;
  bool checks_all_;
  double seconds_;  // left for checking every row
  u64 in_order_;    // the next row of that check
  u64 sampled_;     // the next row of the sample
  std::mt19937_64 random_;
  u64 checked_ = 0;
};

void list_rows(Archive& archive, const Job& job, Rows& rows) {
  u64 done = rows.done();
  archive(done);
  Archive::require(done <= job.rows);
  // The table has room past its end, so a last word may be half full.
  const std::span<u32> columns = rows.table().first(done * job.values);
  Lazy<u64> words(divide_up(columns.size(), 2), [columns](u64 first, std::span<u64> out) {
    std::memcpy(out.data(), columns.data() + 2 * first, out.size_bytes());
  });
  archive.words(words);
  if (!archive.restoring()) return;
  u32* next = columns.data();
  words.for_each_piece([&](const auto& piece) {
    std::memcpy(next, piece.data(), piece.size() * sizeof(u64));
    next += 2 * piece.size();
  });
  Archive::require(std::ranges::all_of(columns, [&](u32 column) { return column <= job.columns; }));
  rows.assume(done);
}

}  // namespace

double bytes(const Job& job) { return Rows::bytes(job) + static_cast<double>(job.columns); }

double seconds(const Job& job) {
  return static_cast<double>(job.rows * job.values) *
         (tuning::kSparseRaySeconds * static_cast<double>(job.moves.rays.size() + 1) +
          tuning::kSparseRunSeconds * static_cast<double>(job.moves.runs.size()));
}

reference::SparseGame reference_game(const Job& job) {
  reference::SparseGame game{.moves = {}, .misere = job.misere, .values = job.values};
  for (const auto& [offset, step] : job.moves.rays)
    game.moves.push_back({offset[0] + step[0], offset[1] + step[1], step[0], step[1], kMaxU64});
  for (const auto [first, count] : job.moves.runs)
    game.moves.push_back({first / job.columns, first % job.columns, 0, 1, count});
  return game;
}

CellStream stream(const Job& job, const reference::SparseGame& judge, const Selection& view,
                  const TableShape& shape, const RunOptions& options, Journal* journal) {
  NIMBIT_ASSERT(job.rows <= kMaxU32 && job.columns <= kMaxU32 && !shape.grundy);
  const Stretches stretches(view);
  // The sink gets at most `batch` stretches at a time.
  const auto list = [=](const OnesSink& sink, u64 batch) {
    require_memory(bytes(job), "this table", "make the box smaller");
    Rows rows(job);
    u64 next = 0;
    const SavedState kept(journal, kStreamState, [&](Archive& archive) {
      archive(next);
      Archive::require(next < stretches.count);
      list_rows(archive, job, rows);
    });
    const u64 first_row = rows.done();
    options.expect_work((job.rows - first_row) * job.columns);
    RowCheck check(job, judge, rows, options);
    for (std::vector<u64> ones; next < stretches.count; ones.clear()) {
      if (stretches.row(next) >= rows.done()) rows.advance(check.next_stop());
      check.catch_up();
      const u64 end = lesser(next + batch, stretches.count);
      for (; next < end && stretches.row(next) < rows.done(); ++next) {
        const u32 column = rows.table()[(stretches.row(next) + 1) * job.values - 1];
        const u64 place = stretches.place(next, column);
        if (place < stretches.length) ones.push_back(next * stretches.length + place);
      }
      sink(ones, next * stretches.length);
      options.set_work_done((rows.done() - first_row) * job.columns);
      if (next < stretches.count) save_if_due(journal);
    }
    Report report{.backend = Backend::kCpu};
    report.computed = (rows.done() - first_row) * job.columns;
    report.verified = check.checked_rows() * job.columns;
    report.remark = "each row was searched for its one cell of the value";
    return report;
  };
  const auto run = [=](const BlockSink& sink) {
    BlockBuilder builder(shape, sink, journal);
    return list([&](std::span<const u64> ones, u64 end) { builder.append_ones(ones, end); },
                divide_up(tuning::kBlockCells, stretches.length));
  };
  return {.shape = shape, .run = run, .journal = journal, .list_ones = [=](const OnesSink& sink) {
            return list(sink, tuning::kOnesInABatch);
          }};
}

}  // namespace nimbit::sparse
