// A job that is cut off after random checkpoints, and goes on each time on another back end, thread
// count and tiling, writes the bytes that the reference writes in one go.
#include <gtest/gtest.h>

#include "host/cells/cut.hpp"
#include "host/cells/writers.hpp"
#include "host/games/any/planner.hpp"
#include "host/games/heaps/heap_table.hpp"
#include "host/games/heaps/octal_sequence.hpp"
#include "host/games/misere/table.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/games/subtraction/star.hpp"
#include "host/io/line_splitter.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/rows/groups.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

class Cut : public std::exception {};

// Is always due, and ends the run at one of its first few saves.
class Interrupter final : public Journal {
 public:
  std::string finish(Random& random, const std::function<void(Journal*, Output&)>& job) {
    Consumer output([&](std::string_view piece) { bytes_ += piece; });
    for (u64 run = 0;; ++run) {
      saves_left_ = run < 4 ? random.between(1, 3) : kMaxU64;
      try {
        job(this, output);
        return bytes_;
      } catch (const Cut&) {
        restore(state_);
        ++cuts;
      }
    }
  }

  void reread(const std::function<void(std::string_view)>& take) const override {
    LineSplitter().add(bytes_, take);
  }

  static inline u64 cuts = 0;

 private:
  [[nodiscard]] bool interval_has_passed() const override { return true; }

  void store(const State& state) override {
    state_.clear();
    for (const auto& [key, bytes] : state) state_[key] = Lazy<char>::own(bytes.copy());
    if (--saves_left_ == 0) throw Cut();
  }

  State state_;
  std::string bytes_;
  u64 saves_left_ = 0;
};

class Resume : public testing::Test {
 protected:
  void SetUp() override { Interrupter::cuts = 0; }
  void TearDown() override { EXPECT_GT(Interrupter::cuts, 8); }

  // job(run options, journal, output) is the reference's when the journal is null.
  void expect_same(u64 round, const std::function<void(RunOptions, Journal*, Output&)>& job) {
    const std::string resumed = Interrupter().finish(random, [&](Journal* journal, Output& output) {
      RunOptions run = random_run(random, round % 4 == 0 ? random.between(0, 1) : 1);
      if (random.between(0, 7) == 0) run = by_reference();
      job(run, journal, output);
    });
    EXPECT_TRUE(resumed == bytes_of([&](Output& out) { job(by_reference(), nullptr, out); }));
  }

  Random random;
};

TEST_F(Resume, Sweeps) {
  for (u64 round = 0; round < rounds(40); ++round) {
    const SweepJob job{{random.any_size(5000), random.between(200, 1500)},
                       parse_stats(random.coin() ? "go" : "coaches"),
                       orbits(random.coin())};
    const u64 kind = round % 5;
    SCOPED_TRACE(describe(job) + " of kind " + std::to_string(kind));
    expect_same(round, [&](const RunOptions& run, Journal* journal, Output& output) {
      const SweepOptions options{run, {random.between(64, 300)}, journal};
      if (kind == 0) {
        const StatTotal total = run_sweep(job, options).totals.stats[0];
        return output.write(fmt::format("{} {} {}", total.sum_low, total.max(), total.argmax));
      }
      std::optional<RowFilter::Kind> filter;
      if (kind >= 3) filter = kind == 3 ? RowFilter::Kind::kFirst : RowFilter::Kind::kRecords;
      write_sweep(job, options, {round % 20 == 1 ? Format::kPng : Format::kCsv}, output, filter);
    });
  }
}

TEST_F(Resume, Questions) {
  for (u64 round = 0; round < rounds(24); ++round) {
    SweepJob job{{random.any_size(5000), 2500}, {}, {Subset::kAll, false, 3}};
    const u64 kind = round % 6;
    ask(job, kind == 0 ? "" : "sign*index", "N%3!=0");
    job.query.tallies = kind < 2;
    if (kind == 0) job.query.marks = {job.window.first + 400, job.window.first + 2000};
    const Picker picker = kind == 2 ? Picker(RowFilter::Kind::kFirst) : std::nullopt;
    const Format format =
        std::array{Format::kData, Format::kGp, Format::kNpy}.at(random.between(0, 2));
    SCOPED_TRACE(describe(job) + " of kind " + std::to_string(kind));
    expect_same(round, [&](const RunOptions& run, Journal* journal, Output& output) {
      const SweepOptions options{
          run, {random.between(64, 300)}, journal, kind % 2 == 1 ? 1400 : kMaxU64};
      write_sweep(job, options, {format, csv_header_of(SweepSource(job).fields())}, output, picker);
    });
  }
}

TEST_F(Resume, Families) {
  for (u64 round = 0; round < rounds(12); ++round) {
    CensusSource census(
        {all_sets({.largest = {5, 14}, .symmetric = true}), {}, "period", "move_count!=3"});
    census.tallying.tallies = round % 3 == 0;
    census.tiling.chunk = 40;
    const Picker picker = round % 3 == 1 ? Picker(RowFilter::Kind::kFirst) : std::nullopt;
    const RowFormat format{
        random.coin() ? Format::kCsv : Format::kGp, "moves,period\n", {}, round % 3 != 0};
    expect_same(round, [&](const RunOptions& run, Journal* journal, Output& output) {
      census.write({run, journal, kMaxU64, picker}, format, output);
    });
  }
}

TEST_F(Resume, Censuses) {
  for (u64 round = 0; round < rounds(12); ++round) {
    CensusSource census = plain_census({1, 10}, round % 2 * 4, random.coin(), random.coin());
    expect_same(round, [&](const RunOptions& run, Journal* journal, Output& output) {
      census.tiling.chunk = random.between(20, 100);
      if (round % 3 > 0) {
        const Picker picker = round % 3 == 1 ? Picker(RowFilter::Kind::kRecords) : std::nullopt;
        census.write({run, journal, kMaxU64, picker}, {Format::kCsv, "", {}, true}, output);
        return;
      }
      output.write(describe_totals(census.run({run, journal}, nullptr).totals, census.names));
    });
  }
}

TableOptions table_options(Random& random, const RunOptions& run, Journal* journal, u64 rows) {
  return {run,
          {random.between(rows / 12 + 1, rows / 3 + 1), static_cast<u32>(random.any_size(100))},
          random.between(0, 3) == 0 ? CpuFill::kRows : CpuFill::kWavefront,
          journal};
}

TEST_F(Resume, Tables) {
  u64 resumed_on_device = 0;
  for (u64 round = 0; round < rounds(160); ++round) {
    const bool tall = round % 4 != 0;
    TableJob job = random_table(random, random.between(tall ? 1 : 2, 4), 4000);
    job.sizes[0] *= random.between(1, tall ? 60 : 6);
    const Geometry geometry(job);
    const bool quick = geometry.most_levels(geometry.rows) < 400;
    const bool summary = random.coin();
    const TableFormat format{Format::kNpy, !job.play.grundy && random.coin()};
    SCOPED_TRACE(describe(job) + (summary ? " summary" : ""));
    expect_same(quick ? round : 1, [&](const RunOptions& run, Journal* journal, Output& output) {
      const TableOptions options = table_options(random, run, journal, geometry.rows);
      TableResult result;
      if (summary) {
        result = fill_table(job, options);
        output.write(fmt::format("{} {} {}", result.totals.p_positions, result.totals.sum,
                                 result.totals.max));
      } else {
        result.report = write_cells(whole_table(job, options), format, run.threads, output);
      }
      if (result.report.backend == Backend::kCuda && result.report.computed < geometry.cells())
        ++resumed_on_device;
    });
  }
  EXPECT_EQ(resumed_on_device > 0, !cuda::list_devices().devices.empty());
}

TEST_F(Resume, LongMovesOfOneHeap) {
  for (u64 round = 0; round < rounds(8); ++round) {
    TableJob job{
        {random.between(1, 1 + round % 2 * 3), 70'000}, {}, {round % 4 != 3, random.coin()}};
    for (u64 move = 1; move < 60'000; move += random.between(1, move))
      job.moves.push_back({move % 7 / 6, move});
    SCOPED_TRACE(describe(job));
    expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
      const TableOptions options{run, {random.between(500, 3000)}, CpuFill::kRows, journal};
      write_cells(whole_table(job, options), {Format::kNpy}, 1, output);
    });
  }
}

TEST_F(Resume, SievesAndRays) {
  std::array<u64, 4> skipped_work{};
  for (u64 round = 0; round < rounds(120); ++round) {
    const bool rays = round % 2 == 0;
    TableJob job = rays ? random_rays(random, random.between(1, 3), 9000)
                        : random_sieve(random, random.between(1, 3), 20'000);
    job.play.grundy = round % 4 < 2;
    const Geometry geometry(job);
    const TableFormat format{Format::kNpy, !job.play.grundy && random.coin()};
    SCOPED_TRACE(describe(job));
    expect_same(round / 4, [&](const RunOptions& run, Journal* journal, Output& output) {
      const bool by_bands = rays && (job.play.grundy || run.backend == Backend::kCuda);
      TableOptions options =
          table_options(random, run, journal, by_bands ? geometry.rows : geometry.cells() / 8);
      options.tiling.modulus = static_cast<u32>(random.between(1, 3));
      const Report report = write_cells(whole_table(job, options), format, run.threads, output);
      if (report.computed < geometry.cells()) ++skipped_work.at(round % 4);
    });
  }
  EXPECT_GT(std::min({skipped_work[0], skipped_work[2], skipped_work[3]}), 0);
}

// Only a table this long has tiers that are resumed in the middle, planes that run at once, and
// moves too sparse for a bitmap. The reference is too slow for it, so the moves are listed.
TEST_F(Resume, LongSieves) {
  for (u64 round = 0; round < rounds(4); ++round) {
    const bool grundy = round % 2 == 1;
    const u64 size = grundy ? 300'000 : 9'000'000;
    const auto moves = std::make_shared<std::vector<u64>>();
    for (u64 k = 1; k * k < 4000; ++k) moves->push_back(k * k);
    for (u64 move = 4000; move < size; move += random.between(1, move / 4)) moves->push_back(move);
    const TableJob job{{size}, {}, {grundy, round >= 2}, {}, moves};
    const auto write = [&](const TableJob& table, const TableOptions& options, Output& output) {
      write_cells(whole_table(table, options), {Format::kNpy, !grundy}, 1, output);
    };
    const std::string resumed = Interrupter().finish(random, [&](Journal* journal, Output& output) {
      const RunOptions run{.backend = Backend::kCpu,
                           .threads = static_cast<unsigned>(random.between(1, 3))};
      write(job,
            {run, {.band_rows = random.between(size / 200, size / 50), .modulus = 1}, {}, journal},
            output);
    });
    EXPECT_TRUE(resumed == bytes_of([&](Output& out) {
                  write(listed(job), {{.backend = Backend::kCpu}}, out);
                }));
  }
}

// Each table has several blocks.
TEST_F(Resume, SparseTables) {
  for (u64 round = 0; round < rounds(10); ++round) {
    const AnyGame game = parse_any_game({round % 2 == 0 ? "wythoff" : "nim:2 (2k,k+1) (1,2)"});
    TableRequest request{
        .game = game, .grundy = true, .view = TableView({3001, 6001}), .value = round % 3};
    const auto write = [&](Journal* journal, Output& output) {
      request.options = {.run = checked_by(Verify::kSample, round), .journal = journal};
      const TablePlan plan = plan_table(request);
      EXPECT_TRUE(plan.sparse.has_value());
      write_cells(cells_of(request, plan), {Format::kNpy, true}, 1, output);
    };
    EXPECT_TRUE(Interrupter().finish(random, write) ==
                bytes_of([&](Output& output) { write(nullptr, output); }));
  }
}

TEST_F(Resume, OctalGames) {
  for (const char* name : {"grundy", "octal:0.007", "kayles", "octal:0.156"}) {
    SCOPED_TRACE(name);
    expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
      write_cells(heap_table({*parse_heap_game(name), 9000, {.grundy = true}, journal}, run),
                  {Format::kBfile}, 1, output);
    });
  }
}

TEST_F(Resume, Periods) {
  const auto write = [](const PeriodResult& found, Output& output) {
    output.write(fmt::format("{} {}", found.proved.value().period, found.proved->preperiod));
  };
  for (u64 round = 0; round < rounds(20); ++round) {
    const u64 s = random.between(1, 9);
    const MoveSet game{1, {{s}, {4 * s}, {12 * s + random.between(1, 3)}, {16 * s + 1}}};
    const Play play{random.coin(), random.coin()};
    expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
      write(find_period(game, play, Deadline(), run, journal), output);
    });
  }
  expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
    write(find_octal_period(*parse_heap_game("octal:0.156"), {.grundy = true}, Deadline(), run,
                            journal),
          output);
  });
}

TEST_F(Resume, OneHeapWithRaysLatticeGamesAndMisereSplits) {
  const std::vector<std::pair<nimbit::Game, std::vector<u64>>> cases{
      {{"3k,k^2"}, {7000}},
      {{"2k+5,7k,4", true}, {7000}},
      {{"(0,k) (1,1)"}, {1, 7000}},
      {{"(1,0) (0,1) (-1,1)"}, {280, 240}},
      {{"(x,y) -> (x-1,y) (x//2,y) (x+k,y-k : k<=3)"}, {150, 150}},
      {{.rules = "kayles", .misere = true, .max_heap = 8}, {2, 2, 2, 2, 2, 2, 2, 2}},
      {{"kayles", true}, {18}}};
  for (const auto& [text, sizes] : cases) {
    SCOPED_TRACE(text.rules);
    expect_same(1, [game = parse_any_game(text), box = sizes](const RunOptions& run,
                                                              Journal* journal, Output& output) {
      write_cells(game.table(box, true, {.run = run, .journal = journal}), {Format::kNpy}, 1,
                  output);
    });
  }
}

TEST_F(Resume, Genera) {
  for (const char* name : {"kayles", "grundy", "octal:0.123"}) {
    SCOPED_TRACE(name);
    expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
      misere::list_genera(*parse_heap_game(name), 5, 14, run, journal,
                          [&](u64 /*heap*/, const std::string& genus) { output.write(genus); });
    });
  }
}

TEST_F(Resume, Stars) {
  const std::array games{"4,9", "(4,0) (0,3)", "wythoff", "k^2"};
  for (u64 round = 0; round < rounds(16); ++round) {
    const MoveSet game = parse_game(games.at(round % 4));
    const u64 kind = round / 4 % 4;
    const StarJob job{game.dimensions == 1 ? std::vector<u64>{4500} : std::vector<u64>{60, 50},
                      kind >= 2, kind == 3, kind == 0 ? std::optional<u64>(3) : std::nullopt,
                      kind < 3};
    SCOPED_TRACE(round);
    expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
      const bool iterates = job.limit && run.backend == Backend::kReference && journal != nullptr;
      const TableOptions options = table_options(
          random, iterates ? RunOptions{.backend = Backend::kCpu} : run, journal, 900);
      const StarResult result = iterate_star(game, job, options, [&](u64 step, u64 moves) {
        output.write(fmt::format("{} {}\n", step, moves));
      });
      output.write(fmt::format("{} {} {}\n", result.moves, result.settled, result.reflexive));
      for (const CellBlock& set : result.sets) {
        set.for_each_odd([&](u64 move) { output.write(fmt::format("{} ", move)); });
        output.write("\n");
      }
    });
  }
}

TEST_F(Resume, ViewsAndPictures) {
  struct Case {
    void (TableView::*narrow)(std::string_view);
    const char* text;
    TableFormat format;
  };
  const std::vector<Case> cases{
      {&TableView::line, "0,0:4,1", {Format::kCsv, false, RowFilter::Kind::kFirst}},
      {&TableView::line, "1999,0:-5,1", {Format::kRows}},
      {&TableView::slice, "y=77", {Format::kJson}},
      {&TableView::slice, "y=5", {Format::kBfile}},
      {&TableView::window, "100..1999,3..300", {Format::kPng}},
      {&TableView::window, "0..599,0..599", {Format::kBfile}}};
  for (u64 round = 0; round < rounds(12); ++round) {
    const Case& chosen = cases[round % cases.size()];
    SCOPED_TRACE(chosen.text);
    TableView view({2000, 600});
    (view.*chosen.narrow)(chosen.text);
    const TableJob job{view.box(), five_moves(), {true, round >= cases.size()}};
    expect_same(1, [&](const RunOptions& run, Journal* journal, Output& output) {
      const CellStream cells =
          cut_out(view, whole_table(job, table_options(random, run, journal, 1500)));
      if (chosen.format.format != Format::kJson) {
        write_cells(cells, chosen.format, run.threads, output);
      } else {
        output.write(std::to_string(summarise_cells(cells).totals.sum));
      }
    });
  }
}

}  // namespace
}  // namespace nimbit::test
