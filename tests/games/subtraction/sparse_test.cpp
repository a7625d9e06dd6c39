// The sparse method, families as rays and runs, and swapped axes, each against the reference.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/cells/writers.hpp"
#include "host/games/any/planner.hpp"
#include "host/games/rules/linear_family.hpp"
#include "host/games/rules/notation.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

// A family in k and l, with its condition as text and in C++. Its move is (k, shear * k + l).
struct PairFamily {
  std::string condition;
  std::function<bool(i64, i64)> holds;
  i64 shear = 0;

  [[nodiscard]] std::string text() const { return fmt::format("(k,{}k+l : {})", shear, condition); }
};

PairFamily random_pair_family(Random& random) {
  const auto a = static_cast<i64>(random.between(1, 3));
  const auto b = static_cast<i64>(random.between(1, 3));
  const auto c = static_cast<i64>(random.between(1, 6));
  const std::vector<PairFamily> kinds{
      {"abs({0}k-{1}l)<{2}", [=](i64 k, i64 l) { return std::abs(a * k - b * l) < c; }},
      {"l=={0}k+{2} && k>{1}", [=](i64 k, i64 l) { return l == a * k + c && k > b; }},
      {"k<=l<=k+{0} && l!={2}", [=](i64 k, i64 l) { return k <= l && l <= k + a && l != c; }},
      {"l<={0} && k+l>{2}+2", [=](i64 k, i64 l) { return l <= a && k + l > c + 2; }},
      {"k=={0} && l>{2}", [=](i64 k, i64 l) { return k == a && l > c; }},
      {"k==l || k=={2}", [=](i64 k, i64 l) { return k == l || k == c; }},
      {"k==l && k%{0}==0", [=](i64 k, i64 l) { return k == l && k % a == 0; }},
      {"k<={1}l<{0}k+{2}", [=](i64 k, i64 l) { return k <= b * l && b * l < a * k + c; }},
      {"abs(k-l)>{2}*9", [=](i64 k, i64 l) { return std::abs(k - l) > c * 9; }}};
  PairFamily family = kinds[random.between(0, kinds.size() - 1)];
  family.condition = fmt::format(fmt::runtime(family.condition), a, b, c);
  family.shear = static_cast<i64>(random.between(0, 1));
  return family;
}

TEST(WideFamilies, HaveTheMovesOfTheirConditions) {
  Random random;
  u64 with_rays = 0;
  for (u64 round = 0; round < rounds(80); ++round) {
    const PairFamily family = random_pair_family(random);
    SCOPED_TRACE(family.text());
    const std::vector<u64> box{random.between(60, 100), random.between(150, 400)};
    std::vector<u64> expected;
    for (u64 cell = box[1]; cell < box[0] * box[1]; ++cell) {
      const auto k = static_cast<i64>(cell / box[1]);
      const i64 l = static_cast<i64>(cell % box[1]) - family.shear * k;
      if (l >= 1 && family.holds(k, l)) expected.push_back(cell);
    }
    const MoveSet game = parse_game(family.text());
    EXPECT_EQ(*list_moves(game, box), expected);
    const TableJob job = cut_to_box(game, box, {});
    if (job.rays.empty()) continue;
    ++with_rays;
    std::vector<u64> cells;
    for (const Point& move : listed(job).moves) cells.push_back(cell_of(move, box));
    sort_unique(cells);
    EXPECT_EQ(cells, expected);
  }
  EXPECT_GT(with_rays, 20);
}

TEST(WideFamilies, AreNotListedMoveByMove) {
  const std::vector<u64> box{2000, 2000};
  const auto strip = as_rays_and_runs(parse_game("nim:2 (k,l : abs(k-l)<3)"), box).value();
  EXPECT_EQ(strip.rays.size(), 6);
  EXPECT_THAT(strip.runs, testing::IsEmpty());
  EXPECT_EQ(as_rays_and_runs(parse_game("nim:2 (k,l : k<=l<2k+2)"), box).value().runs.size(), 1999);
  const MoveSet moore = parse_game("nim:3 (k,l,0) (k,0,l) (0,k,l)");
  const TableJob job = cut_to_box(moore, {48, 48, 48}, {.grundy = true});
  ASSERT_TRUE(job.move_cells);
  EXPECT_EQ(job.move_cells->size(), 3 * 47 * 48);
}

TEST(WideFamilies, AMissingRayIsCaught) {
  const GeneralFamily family = parse_game("(k,l : abs(k-l)<3)").general.at(0);
  MoveSet rays = as_rays(family).value();
  check_rays(family, rays);
  rays.families.pop_back();
  EXPECT_THROW(check_rays(family, rays), Mismatch);
}

std::string random_sparse_game(Random& random) {
  std::string text = random.between(0, 5) == 0 ? "(0,k)" : "(k,0) (0,k)";
  for (u64 parts = random.between(1, 3); parts > 0; --parts) {
    const u64 x = random.between(1, 3);
    const u64 y = random.between(0, 3);
    const std::array kinds{fmt::format(" ({},{})", x, y), fmt::format(" ({}k,{}k)", x, y),
                           fmt::format(" ({}k+{},k+{})", x, y, x), fmt::format(" (k^2,{}k)", y),
                           " " + random_pair_family(random).text()};
    text += kinds.at(random.between(0, kinds.size() - 1));
  }
  return text;
}

TableView random_view(Random& random, u64 rows, u64 columns) {
  TableView view({rows, columns});
  const u64 x = random.between(0, rows - 1);
  const u64 y = random.between(0, columns - 1);
  const u64 kind = random.between(0, 7);
  if (kind == 0) view.slice(random.coin() ? fmt::format("x={}", x) : fmt::format("y={}", y));
  if (kind == 1) view.window(fmt::format("{}..{},{}..{}", x / 2, x, y / 2, columns - 1));
  if (kind <= 2) view.every(std::to_string(random.between(1, 3)));
  if (kind == 3 || kind == 4) {
    const std::array steps{"0,-1", "1,-1", "-1,1", "-2,-1", "1,0", "1,2"};
    view.line(fmt::format("{},{}:{}", x, y, steps.at(random.between(0, steps.size() - 1))));
  }
  return view;
}

std::string written(const TableRequest& request, const TablePlan& plan, Format format) {
  return bytes_of([&](Output& out) { write_cells(cells_of(request, plan), {format}, 1, out); });
}

void expect_as_by_reference(TableRequest request, const TablePlan& plan, Format format) {
  const std::string bytes = written(request, plan, format);
  const ViewTotals totals = totals_of(request);
  // The reference fills the box in the order that was given.
  const std::vector<u64> box = request.view.box();
  const TablePlan plain{.job = listed(cut_to_box(std::get<MoveSet>(request.game.rules), box,
                                                 {request.grundy, request.game.misere}))};
  request.options.run = by_reference();
  EXPECT_TRUE(bytes == written(request, plain, format));
  EXPECT_EQ(totals.ones, summarise_cells(cells_of(request, plain)).totals.p_positions);
}

TEST(SparseTables, EqualTheReference) {
  Random random;
  u64 sparse = 0;
  for (u64 round = 0; round < rounds(100); ++round) {
    const std::string text = random_sparse_game(random);
    SCOPED_TRACE(fmt::format("{} in round {}", text, round));
    const AnyGame game = parse_any_game({text, random.coin()});
    TableRequest request{.game = game,
                         .grundy = random.coin(),
                         .view = random_view(random, random.between(5, 45), random.between(40, 90)),
                         .options = {checked_by(Verify::kOff, round)}};
    if (request.grundy) request.value = random.between(0, 4);
    const TablePlan plan = plan_table(request);
    if (!plan.sparse) continue;
    ++sparse;
    const std::array formats{Format::kPositions, Format::kPositions, Format::kNpy, Format::kRows};
    expect_as_by_reference(request, plan, formats.at(round % formats.size()));
  }
  EXPECT_GT(sparse, 60);
}

// Only a table this long has runs of closed lines to leap over.
TEST(SparseTables, PassTheCheckOfEveryRow) {
  Random random;
  for (u64 round = 0; round < rounds(20); ++round) {
    const std::string text = random_sparse_game(random);
    SCOPED_TRACE(text);
    const AnyGame game = parse_any_game({text, random.coin()});
    const Report report = nimbit::totals_of({.game = game,
                                             .grundy = true,
                                             .view = TableView({700, 1500}),
                                             .value = round % 3,
                                             .options = {.run = checked_by(Verify::kFull, round)}})
                              .report;
    EXPECT_EQ(report.verified, 700 * 1500);
  }
}

// Wythoff's pairs are floor(n phi) and floor(n phi) + n, so the 61803rd is (99999,161802).
TEST(SparseTables, FindWythoffsPairs) {
  const AnyGame game = parse_any_game({"wythoff"});
  TableRequest request{.game = game, .view = TableView({161'803, 161'803})};
  EXPECT_EQ(totals_of(request).ones, 2 * 61'803 + 1);
  request.view.slice("x=99999");
  EXPECT_EQ(written(request, plan_table(request), Format::kPositions), "161802\n");
}

// The search is given a move too many or too few, which no row before 1000 can make.
TEST(SparseTables, AWrongMoveIsCaught) {
  const TableView view({5000, 9000});
  const auto job_of = [&](const std::string& game) {
    return sparse::Job{.rows = 5000,
                       .columns = 9000,
                       .moves = as_rays_and_runs(parse_game(game), view.box()).value(),
                       .misere = false,
                       .values = 1};
  };
  const auto run = [&](const sparse::Job& job, const sparse::Job& judged, Verify verify) {
    summarise_cells(sparse::stream(job, sparse::reference_game(judged), view.selection(),
                                   view.shape(false, 1), checked_by(verify, 1), nullptr));
  };
  const sparse::Job nim = job_of("nim:2");
  for (const char* more : {"(1000,1000)", "(k,k : k>=1000)", "(k,l : 1000<=k<=l<2k)"}) {
    const sparse::Job other = job_of(std::string("nim:2 ") + more);
    run(other, other, Verify::kSample);
    EXPECT_THAT([&] { run(nim, other, Verify::kSample); },
                ThrowsMessage<Mismatch>(HasSubstr("only the back end")));
    EXPECT_THAT([&] { run(other, nim, Verify::kFull); },
                ThrowsMessage<Mismatch>(HasSubstr("(1000,1000): only the reference")));
  }
}

TEST(SwappedAxes, GiveTheSameTable) {
  const std::vector<std::pair<std::string, LongPoint>> cases{
      {"wythoff (1,2)", {19, 150}},
      {"(k,0) (0,2k) (k+1,3k)", {66, 270}},
      {"(k,0,0) (0,k,1) (0,0,k) (k,0,k)", {18, 3, 75}}};
  for (const auto& [text, sides] : cases) {
    SCOPED_TRACE(text);
    const AnyGame game = parse_any_game({text, sides.size() == 3});
    const TableRequest request{.game = game, .grundy = true, .view = TableView(sides)};
    const TablePlan plan = plan_table(request);
    EXPECT_EQ(plan.first_axis, sides.size() - 1);
    expect_as_by_reference(request, plan, Format::kNpy);
  }
}

}  // namespace
}  // namespace nimbit::test
