// Equal blocks have to give what a fill gives, and their checks have to catch planted faults.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "host/cells/cut.hpp"
#include "host/games/any/planner.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/subtraction/blocks/cursor.hpp"
#include "host/games/subtraction/blocks/verify.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

using blocks::Histogram;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr const char* kRegular = "(2,1) (1,3) (5,2) (0,3) (4,0)";
constexpr const char* kIrregular = "(2,4) (3,0) (3,5) (4,1) (6,5)";

mpz_class number(const char* text) { return parse_long_number(text, ""); }

MoveSet game_of(const char* text) {
  MoveSet game = parse_game(text);
  game.sort_moves();
  return game;
}

MoveSet random_game(Random& random, std::size_t heaps, u64 largest_entry) {
  MoveSet game{.dimensions = heaps, .moves = {}};
  for (u64 count = random.between(1, 6); game.moves.size() < count;) {
    Point move{};
    for (std::size_t axis = 0; axis < heaps; ++axis) move[axis] = random.between(0, largest_entry);
    if (move != Point{}) game.moves.push_back(move);
  }
  game.sort_moves();
  return game;
}

// Applies some of a slice, a window, and a step or a line. Returns what it did.
std::string narrow_at_random(Random& random, TableView& view, std::vector<u64> sizes) {
  std::vector<std::string> done;
  if (sizes.size() > 1 && random.between(0, 3) == 0) {
    const u64 axis = random.between(0, sizes.size() - 1);
    view.slice(
        done.emplace_back(fmt::format("x{}={}", axis + 1, random.between(0, sizes[axis] - 1))));
    sizes.erase(sizes.begin() + static_cast<i64>(axis));
  }
  std::vector<std::string> ranges;
  std::vector<u64> start;
  std::vector<i64> step;
  for (const u64 size : sizes) {
    const u64 first = random.between(0, size / 2);
    const u64 last = random.between(size / 2, size - 1);
    ranges.push_back(fmt::format("{}..{}", first, last));
    start.push_back(random.between(first, last));
    step.push_back(static_cast<i64>(random.between(0, 8)) - 4);
  }
  if (step[0] == 0) step[0] = 1;
  if (random.coin()) view.window(done.emplace_back(fmt::to_string(fmt::join(ranges, ","))));
  const u64 kind = random.between(0, 3);
  if (kind == 0) view.every(done.emplace_back(std::to_string(random.any_size(40) + 1)));
  if (kind == 1)
    view.line(done.emplace_back(fmt::format("{}:{}", fmt::join(start, ","), fmt::join(step, ","))));
  return fmt::to_string(fmt::join(done, " "));
}

std::vector<u32> values_of(const CellStream& cells) {
  std::vector<u32> values;
  cells.run([&](const CellBlock& block) {
    EXPECT_EQ(block.first(), values.size());
    for (u64 cell = block.first(); cell < block.end(); ++cell) values.push_back(block.value(cell));
  });
  return values;
}

blocks::Tree grown_tree(const MoveSet& game, const LongPoint& box, Play play) {
  blocks::Tree tree(finite_rules(game, play), box);
  tree.grow(Deadline());
  return tree;
}

TEST(Blocks, EqualTheFill) {
  Random random;
  for (u64 round = 0; round < rounds(600); ++round) {
    const std::size_t heaps = round % 3 + 1;
    const MoveSet game = random_game(random, heaps, std::array<u64, 3>{90, 11, 5}[heaps - 1]);
    const bool grundy = random.coin();
    const bool misere = random.coin();
    std::vector<u64> sizes;
    for (std::size_t axis = 0; axis < heaps; ++axis) {
      const u64 longest = std::array<u64, 3>{600'000, 700, 70}[heaps - 1];
      sizes.push_back(random.between(0, 3) == 0 ? random.between(1, 9)
                                                : random.between(1, longest));
    }
    TableView view({sizes.begin(), sizes.end()});
    const std::string narrowed = narrow_at_random(random, view, sizes);
    SCOPED_TRACE(describe(TableJob{sizes, game.moves, {grundy, misere}}) + " " + narrowed);
    const CellStream filled = cut_out(
        view,
        whole_table(cut_to_box(game, view.box(), {grundy, misere}), {{.backend = Backend::kCpu}}));
    const std::vector<u32> expected = values_of(filled);

    const RunOptions options{
        .threads = 2, .verify = round % 5 == 0 ? Verify::kCross : Verify::kSample, .seed = round};
    blocks::Table table(game, view.long_box(), {grundy, misere}, options);
    table.grow(Deadline());
    ASSERT_EQ(table.rules().largest_value(), filled.shape.largest_value);
    ASSERT_TRUE(values_of(table.stream(view.selection(), filled.shape)) == expected);

    Histogram counts(filled.shape.largest_value + 1);
    for (const u32 cell : expected) ++counts[grundy ? cell : 1 - cell];
    ASSERT_EQ(table.count(view.selection(), Deadline()), counts);
    // That call reads the cells if they are few.
    const blocks::Tree tree = grown_tree(game, view.long_box(), {grundy, misere});
    counts.resize(tree.rules().largest_value() + 1U);
    ASSERT_EQ(count_by_regions(tree, view.selection(), Deadline()), counts);
  }
}

// The totals of side 2^60 are those on which two separately written programs agree.
TEST(Blocks, HaveTheKnownTotals) {
  const auto totals = [](const char* game, const char* side, bool grundy, bool misere) {
    const LongPoint box(2, number(side));
    blocks::Table table(game_of(game), box, {grundy, misere}, {.verify = Verify::kFull});
    table.grow(Deadline());
    const Histogram counts = table.count(Selection::whole(box), Deadline());
    mpz_class sum;
    for (u64 value = 0; value < counts.size(); ++value) sum += value * counts[value];
    return counts[0].get_str() + (grundy ? " " + sum.get_str() : "");
  };
  EXPECT_EQ(totals(kRegular, "1e6", true, false), "326388152787 1277777138943");
  EXPECT_EQ(totals(kRegular, "1e18", true, false),
            "326388888888888888152777777777777787 1277777777777777777138888888888888943");
  EXPECT_EQ(totals(kRegular, "2^60", true, false),
            "433845248624243374335203141283683451 1698457994614059170196053615748288111");
  EXPECT_EQ(totals(kRegular, "1e18", false, true), "326388888888888887852777777777777795");
  EXPECT_EQ(totals("(1,5) (5,1) (6,6)", "1e18", false, false),
            "262672811059907835649769585253456340");
}

// With the moves 1 and 2 on each heap, the Grundy value is the XOR of the heaps modulo 3.
TEST(Blocks, FarCellsFollowAFormula) {
  Random random;
  const mpz_class& side = longest_side();
  const blocks::Tree tree = grown_tree(game_of("(1,0,0) (2,0,0) (0,1,0) (0,2,0) (0,0,1) (0,0,2)"),
                                       {side, side, side}, {true, false});
  for (const char* step : {"1", "-1", "2^64", "-2^70-5", "10^990+1"}) {
    const Selection line{{side / 2, side / 7, 0},
                         {{{number(step), -number(step), random.between(0, 9)}, 300}}};
    const auto values = read_values(tree, line, 0, 300);
    for (u64 k = 0; k < values.size(); ++k) {
      u64 expected = 0;
      for (const mpz_class& heap : line.position(k)) expected ^= mpz_class(heap % 3).get_ui();
      ASSERT_EQ(values[k], expected) << step << ' ' << k;
    }
  }
  // Seven of the 27 triples of residues have the value 0.
  const mpz_class third = (side - 1) / 3;
  EXPECT_EQ(count_by_regions(tree, Selection::whole(LongPoint(3, side - 1)), Deadline())[0],
            7 * third * third * third);
}

// The moves (1,0) and (0,1) make a chequerboard. Every second cell of it has the same value.
TEST(Blocks, PixelsShowTheCellsThatAreKept) {
  const std::array<float, 2> weights{1, 0};
  const auto means = [&](const char* size, const auto& narrow) {
    TableView view(parse_long_box(size, 2, longest_side()));
    narrow(view);
    blocks::Table table(game_of("(1,0) (0,1)"), view.long_box(), {false, false}, {});
    table.grow(Deadline());
    const PixelMeans picture = table.average(view.selection(), weights, Deadline());
    const auto [least, most] = std::ranges::minmax(picture.means);
    return fmt::format("{}x{} {}..{}", picture.width, picture.height, least, most);
  };
  EXPECT_EQ(means("2^70", [](TableView&) {}), "4096x4096 0.5..0.5");
  EXPECT_EQ(means("3x2^200", [](TableView&) {}), "3x4096 0.5..0.5");
  EXPECT_EQ(means("2^70x400", [](TableView& view) { view.every("2"); }), "4096x200 1..1");
  EXPECT_EQ(means("2^70", [](TableView& view) { view.window("1..2^69,2..40"), view.every("6"); }),
            "4096x7 0..0");
  EXPECT_EQ(means("2^70", [](TableView& view) { view.line("0,2^69:1,-3"); }), "4096x1 1..1");
  EXPECT_EQ(means("2^70", [](TableView& view) { view.line("0,0:1,2"); }), "4096x1 0.5..0.5");
}

// The three densities also come out of a plain table, and of the proof by sectors.
TEST(Blocks, PixelsHaveTheDensitiesOfTheirSectors) {
  const LongPoint box(2, number("1e18"));
  blocks::Table table(game_of("(0,3) (1,5) (4,6)"), box, {false, false}, {});
  table.grow(Deadline());
  for (const char* every : {"1", "1000003"}) {
    TableView view(box);
    view.every(every);
    const PixelMeans picture = table.average(view.selection(), std::array{1.F, 0.F}, Deadline());
    EXPECT_EQ(picture.sampling_error.has_value(), every[1] != 0);
    const double error = every[1] == 0 ? 1e-5 : 1.0 / 32;
    EXPECT_NEAR(picture.means[3000 * picture.height + 3000], 1.0 / 3, error);
    EXPECT_NEAR(picture.means[1000 * picture.height + 3000], 11.0 / 23, error);
    EXPECT_NEAR(picture.means[500 * picture.height + 3000], 7.0 / 15, error);
  }
}

PixelMeans shares_of(const char* game, const TableView& view,
                     const blocks::Intercepts& fault = {}) {
  blocks::Table table(game_of(game), view.long_box(), {false, false}, {}, fault);
  table.grow(Deadline());
  return table.average(view.selection(), std::array{1.F, 0.F}, Deadline());
}

// Below the ray of slope 1/3, the columns and rows that are kept have the share 3/11. A sample on a
// grid makes whole rows of the picture too light or too dark.
TEST(Blocks, SampledPixelsHaveNoStripes) {
  TableView view(LongPoint(2, number("1e18")));
  view.window("9e17..1e18-1,0..1e17");
  view.every("1000");
  const PixelMeans picture = shares_of("(1,5) (5,1) (6,6)", view);
  for (u64 y = 0; y < picture.height; y += 16) {
    double sum = 0;
    for (u64 x = 0; x < picture.width; ++x) sum += double{picture.means[x * picture.height + y]};
    ASSERT_NEAR(sum / static_cast<double>(picture.width), 3.0 / 11, 0.006) << y;
  }
}

// The moves (1,0) and (0,2) have their P-positions where x + y/2 is even.
TEST(Blocks, PixelsOfAThinBoxAndOfLinesAreExact) {
  for (const char* size : {"1e18x1e6", "3000x1e12"}) {
    const PixelMeans picture =
        shares_of("(1,0) (0,2)", TableView(parse_long_box(size, 2, longest_side())));
    EXPECT_FALSE(picture.sampling_error) << size;
    EXPECT_THAT(std::ranges::minmax(picture.means),
                testing::FieldsAre(testing::Ge(0.49), testing::Le(0.51)));
  }
  for (const auto& [line, share] :
       {std::pair{"0,0:1,2", 1.F}, {"5,1e17:3,-4", 0.5F}, {"1,0:6,4", 0.F}}) {
    TableView view(LongPoint(2, number("1e18")));
    view.line(line);
    const PixelMeans picture = shares_of("(1,0) (0,2)", view);
    EXPECT_FALSE(picture.sampling_error) << line;
    EXPECT_THAT(picture.means, testing::Each(testing::FloatNear(share, 1e-6F))) << line;
  }
}

TEST(BlockFaults, AWrongMean) {
  const TableView view(parse_long_box("1e18x100", 2, longest_side()));
  EXPECT_NO_THROW(shares_of(kRegular, view));
  EXPECT_THAT([&] { shares_of(kRegular, view, {.mean = [](double& mean) { mean += 1e-6; }}); },
              ThrowsMessage<Mismatch>(HasSubstr("by the totals")));
}

void grow_and_count(const blocks::Intercepts& fault, Verify verify = Verify::kSample) {
  const LongPoint box(2, number("1e18"));
  blocks::Table table(game_of(kRegular), box, {true, false}, {.verify = verify}, fault);
  table.grow(Deadline());
  std::ignore = table.count(Selection::whole(box), Deadline());
}

TEST(BlockFaults, AWrongLeaf) {
  Random random;
  grow_and_count({});
  for (u64 round = 0; round < rounds(40); ++round) {
    const auto flip = [&](blocks::Tree::Parts& parts) {
      auto& values = round % 4 < 2 ? parts.cells : parts.faces[round % 2];
      values[random.between(0, values.size() - 1)] ^= 1;
    };
    EXPECT_THROW(grow_and_count({.tree = flip}), Mismatch) << round;
  }
}

TEST(BlockFaults, AWrongJoin) {
  Random random;
  for (u64 round = 0; round < rounds(40); ++round) {
    // One half is replaced by another block of the same size.
    const auto exchange = [&](blocks::Tree::Parts& parts) {
      while (true) {
        blocks::Block& block = parts.blocks[random.between(0, parts.blocks.size() - 1)];
        const auto other = static_cast<blocks::Id>(random.between(0, parts.blocks.size() - 1));
        if (parts.blocks[other].height + 1 == block.height &&
            std::exchange(block.halves[round % 2], other) != other)
          return;
      }
    };
    EXPECT_THAT([&] { grow_and_count({.tree = exchange}); },
                ThrowsMessage<Mismatch>(HasSubstr("do not fit")));
  }
}

TEST(BlockFaults, AWrongTotal) {
  const auto add = [](Histogram& counts) { ++counts[0]; };
  const auto move = [](Histogram& counts) { ++counts[0], --counts[2]; };
  EXPECT_THAT([&] { grow_and_count({.histogram = add}); },
              ThrowsMessage<Mismatch>(HasSubstr("add up")));
  EXPECT_THAT([&] { grow_and_count({.histogram = move}); },
              ThrowsMessage<Mismatch>(HasSubstr("in two parts")));
  EXPECT_NO_THROW(grow_and_count({.histogram = move}, Verify::kOff));
}

TEST(BlockFaults, AWrongReading) {
  const LongPoint box(2, number("1e30"));
  const blocks::Tree tree = grown_tree(game_of(kRegular), box, {true, false});
  const Selection line{{box[0] / 3, 5}, {{{1, 1}, 5000}}};
  auto values = read_values(tree, line, 100, 4000);
  check_values(tree, line, 100, values, Deadline::kNever, 0);
  EXPECT_THROW(check_values(tree, line, 101, values, 0, 0), Mismatch);
  values[2345] ^= 1;
  EXPECT_THROW(check_values(tree, line, 100, values, Deadline::kNever, 0), Mismatch);
}

TEST(Blocks, SayHowFarTheyCameAndGoOnFromThere) {
  const LongPoint box{3000, 3000};
  const MoveSet game = game_of(kIrregular);
  blocks::Table table(game, box, {false, false}, {});
  EXPECT_THAT([&] { table.grow(Deadline(), 1e5); },
              ThrowsMessage<Undecided>(testing::ContainsRegex("allowed ran out .* size [0-9]+x")));
  EXPECT_THROW(table.grow(Deadline().with_steps(1e5)), Undecided);
  table.grow(Deadline());
  EXPECT_EQ(
      table.count(Selection::whole(box), Deadline())[0],
      fill_table({{3000, 3000}, game.moves}, {{.backend = Backend::kCpu}}).totals.p_positions);
}

TEST(Blocks, AreChosenForARegularGameThatIsWorthIt) {
  const auto chosen = [](const char* text, u64 side) {
    const AnyGame game{game_of(text)};
    const TablePlan plan = plan_table({.game = game,
                                       .view = TableView({side, side}),
                                       .wanted = TableRequest::Result::kTotals,
                                       .options = {{.backend = Backend::kCpu}}});
    EXPECT_TRUE(plan.seconds.has_value());
    return plan.method == TableMethod::kBlocks;
  };
  EXPECT_TRUE(chosen(kRegular, 300'000));
  EXPECT_FALSE(chosen(kRegular, 1000));
  EXPECT_FALSE(chosen(kIrregular, 300'000));
  EXPECT_FALSE(chosen("(1000,1) (3,999) (7,7)", 100'000));
}

}  // namespace
}  // namespace nimbit::test
