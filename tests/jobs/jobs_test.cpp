// Every command's function in the shared library, through the public headers alone.
#include <gmock/gmock.h>

#include <atomic>
#include <filesystem>
#include <future>
#include <nimbit/nimbit.hpp>

#include "tests/support/files.hpp"

namespace nimbit {
namespace {

using test::read_file;
using test::ScratchFolder;
using testing::ElementsAre;
using testing::HasSubstr;

using Numbers = std::vector<std::uint64_t>;

template <class Job>
std::string written(const Job& job, const Option& format = {}) {
  std::string text;
  Destination memory({.format = format, .take = [&](std::string_view bytes) { text += bytes; }});
  write(job, memory);
  return text;
}

template <class Job>
std::map<std::string, Numbers> columns_of(const Job& job) {
  std::map<std::string, Numbers> columns;
  stream(job, [&](const Batch& batch) {
    for (const Batch::Column& column : batch.columns)
      std::ranges::copy(column.low, std::back_inserter(columns[column.name]));
  });
  return columns;
}

TEST(Api, AWideNumberPrints) {
  EXPECT_EQ(to_string(~Wide{0}), "340282366920938463463374607431768211455");
}

TEST(Api, AnOrbitStreamsAndWrites) {
  auto columns = columns_of(Orbit{6});
  EXPECT_THAT(columns["n"], ElementsAre(0, 1, 2, 3, 4));
  EXPECT_THAT(columns["term"], ElementsAre(6, 3, 4, 2, 1));
  EXPECT_EQ(written(Orbit{"2*3"}, "json"), "{\"orbit\":[\"6\",\"3\",\"4\",\"2\",\"1\"]}\n");
}

// The values are those of A137605 and A137606.
TEST(Api, ASweepHasThreeVerbs) {
  const Sweep records{.last = 12, .statistics = "steps", .keep = {.records = true}};
  auto columns = columns_of(records);
  EXPECT_THAT(columns["m"], ElementsAre(1, 2, 4, 6, 7, 10, 12));
  EXPECT_THAT(columns["steps"], ElementsAre(0, 1, 2, 4, 5, 8, 10));
  EXPECT_THAT(written(records, "csv"), testing::StartsWith("m,steps\n1,0\n2,1\n4,2\n"));
  const Totals totals = summarise(Sweep{.last = 262, .statistics = "", .full_only = true});
  EXPECT_EQ(totals.at("count"), "61");
  EXPECT_EQ(to_json(totals), R"({"count":"61"})");
  EXPECT_THROW(static_cast<void>(totals.at("period.sum")), std::out_of_range);
  EXPECT_EQ(totals.report.computed, 262);
  EXPECT_GT(totals.report.verified, 0);
  EXPECT_THAT(to_string(totals.report), testing::ContainsRegex("262 values of m .*verified"));
}

// For a full orbit, the statistic sum is 1 + 2 + ... + (m - 1).
TEST(Api, AColumnMayPass64Bits) {
  const std::uint64_t first = std::uint64_t{1} << 39;
  std::size_t rows = 0;
  stream(Sweep{first, first + 200, "sum", true}, [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row, ++rows) {
      const Wide m = batch.columns[0][row];
      EXPECT_EQ(to_string(batch.columns[1][row]), to_string(m * (m - 1) / 2));
    }
  });
  EXPECT_GT(rows, 0);
}

TEST(Api, ACensusHasThreeVerbs) {
  auto columns = columns_of(Census{.largest = 2});
  EXPECT_THAT(columns["moves"], ElementsAre(1, 2));
  EXPECT_THAT(columns["period"], ElementsAre(4, 3));
  EXPECT_EQ(columns_of(Census{.largest = 17})["preperiod"].size(), 1 << 16);
  EXPECT_EQ(written(Census{.largest = 2}), "2 4 0\n1,2 3 0\n");
  EXPECT_EQ(summarise(Census{.largest = 7, .moves = 3, .grundy = true}).at("period.argmax"),
            "2,5,7");
}

TEST(Api, GroupsAndParametersAreColumns) {
  auto groups = columns_of(Orders{.last = 10, .question = {.by = "N%2"}});
  EXPECT_THAT(groups["N%2"], ElementsAre(0, 1));
  EXPECT_THAT(groups["count"], ElementsAre(5, 5));
  auto rows = columns_of(Orders{.first = 7, .last = 7, .base = "b", .parameters = "b=2..3"});
  EXPECT_THAT(rows["b"], ElementsAre(2, 3));
  EXPECT_THAT(rows["order"], ElementsAre(3, 6));
}

TEST(Api, AFamilyHasLabels) {
  const Census family{.grundy = true,
                      .games = "a,b,a+b",
                      .parameters = "a=2..3,b=a+1..5",
                      .statistics = "period",
                      .question = {.where = "b==5"}};
  std::vector<std::string> labels;
  stream(family, [&](const Batch& batch) {
    labels.insert(labels.end(), batch.labels.begin(), batch.labels.end());
  });
  EXPECT_THAT(labels, ElementsAre("2,5,7", "3,5,8"));
  EXPECT_THAT(columns_of(family)["moves"], ElementsAre(3, 5));
  EXPECT_EQ(summarise(family).at("period.max"), "22");
}

TEST(Api, ATableHasThreeVerbs) {
  const GameTable slice{.game = {"nim:3"}, .size = 4, .grundy = true, .slice = "z=1"};
  std::uint64_t cell = 0;
  stream(slice, [&](const Cells& cells) {
    EXPECT_THAT(cells.sizes, ElementsAre(4, 4));
    EXPECT_EQ(cells.first, cell);
    for (const std::uint32_t value : cells.values) {
      EXPECT_EQ(value, (cell / 4) ^ (cell % 4) ^ 1);
      ++cell;
    }
  });
  EXPECT_EQ(cell, 16);
  EXPECT_EQ(summarise(slice).at("grundy.sum"), "24");
  EXPECT_EQ(written(GameTable{.game = {"1,2"}, .size = 7}, "positions"), "0\n3\n6\n");
}

TEST(Api, ATableHasRows) {
  const GameTable pairs{
      .game = {"wythoff"}, .size = 8, .statistics = "y-x", .question = {.where = "outcome && x<y"}};
  EXPECT_THAT(columns_of(pairs)["y"], ElementsAre(2, 5, 7));
  EXPECT_EQ(summarise(pairs).at("y-x.argmax"), "(4,7)");
  EXPECT_THROW(stream(pairs, [](const Cells&) {}), Error);
}

TEST(Api, TheStarOfAGame) {
  const Iterates once = iterate(Star{.rules = "1,2", .size = 10, .steps = 1});
  EXPECT_THAT(once.sets.cells, ElementsAre(0, 0, 0, 1, 0, 0, 1, 0, 0, 1));
  EXPECT_EQ(once.moves, 3);
  EXPECT_TRUE(once.reflexive);
}

TEST(Api, ProofsComeWithTheirCertificates) {
  EXPECT_EQ(to_json(prove_period({"2,5,7"}, Table::Values::kGrundy)),
            R"({"period":"22","preperiod":"0","proved":true,"saltus":"0"})");
  EXPECT_TRUE(prove_congruence({"1,2"}, "1", "4").congruent);
  EXPECT_EQ(prove_congruence({"1,2"}, "0", "1").witness, "0");
  const Strategy strategy = prove_strategy({"1,2"});
  EXPECT_EQ(strategy.quotient_order, 3);
  const ScratchFolder folder;
  Destination file({.output = folder.path("proof.json")});
  file.open();
  file.write(certificate_of(strategy));
  file.finish();
  EXPECT_EQ(check({folder.path("proof.json")}).kind, Verdict::Kind::kRight);
}

// With the one move (1,1), a position is P if its smaller entry is even.
TEST(Api, AStrategyListsItsSectors) {
  const Strategy full = prove_strategy({"(1,1)"});
  const Strategy summary = prove_strategy({"(1,1)"}, Strategy::Scope::kSummary);
  EXPECT_EQ(full.method, "sectors");
  EXPECT_TRUE(full.generating_function);
  EXPECT_EQ(summary.method, "sectors");
  EXPECT_FALSE(summary.generating_function);
  for (const Strategy& strategy : {full, summary}) {
    ASSERT_EQ(strategy.sectors.size(), 2);
    EXPECT_THAT(strategy.sectors[0].to, ElementsAre(1, 1));
    EXPECT_THAT(strategy.sectors[0].lattice, ElementsAre(ElementsAre(1, 0), ElementsAre(0, 2)));
    EXPECT_EQ(strategy.sectors[1].density, "1/2");
  }
  EXPECT_TRUE(prove_strategy({"1,2"}).sectors.empty());
}

// MacMahon's formula gives 20 for this box, and A007297 has 4 graphs on three points.
TEST(Api, IdentitiesStream) {
  std::vector<std::string> found;
  stream(PlanePartitions{{2, 2, 2}},
         [&](const BoxCount& box) { found.push_back(box.determinant); });
  stream(Smith{{2, 2, 2}},
         [&](const SmithForms& forms) { found.push_back(forms.failing_characteristics.at(0)); });
  stream(Noncrossing{3}, [&](const std::vector<GraphCount>& counts, const auto& /*polynomials*/) {
    for (const GraphCount& count : counts) {
      if (count.order == 1) found.push_back(count.fixed.value_or("none"));
    }
  });
  EXPECT_THAT(found, ElementsAre("20", "2", "3", "1"));
}

TEST(Api, ShardsMergeIntoAFileThatChecks) {
  const ScratchFolder folder;
  const Bfile job{.sequence = "A137605", .terms = 500};
  for (const char* shard : {"1/2", "2/2"}) {
    Destination part({.output = folder.path("part{shard}"), .shard = shard});
    EXPECT_FALSE(write(job, part).already_done);
    EXPECT_TRUE(write(job, part).already_done);
  }
  Destination whole({.output = folder.path("b137605.txt")});
  merge({folder.path("part2"), folder.path("part1")}, whole);
  EXPECT_EQ(read_file(folder.path("b137605.txt")), written(job));
  EXPECT_EQ(check({folder.path("b137605.txt")}).checked, 500);
  const Verdict wrong = check({.file = folder.path("b137605.txt"), .as = "A137604"});
  EXPECT_EQ(wrong.kind, Verdict::Kind::kWrong);
  EXPECT_THAT(list_sequences(),
              testing::Contains(testing::Field(&CatalogueEntry::a_number, "A137605")));
}

TEST(Api, AJobThatHasNoPartsRefusesAShard) {
  const ScratchFolder folder;
  Destination part({.output = folder.path("part"), .shard = "1/2"});
  EXPECT_THROW(write(GameTable{.game = {"1,2"}, .size = 9}, part), Error);
  EXPECT_THROW(write(Orbit{9}, part), Error);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path("")));
}

TEST(Api, WarningsReachTheCallbackAndTheReport) {
  const ScratchFolder folder;
  std::vector<std::string> heard;
  Destination file({.output = folder.path("rows.gz")});
  const Report report =
      write(Sweep{.last = 9}, file,
            {.on_warning = [&](const std::string& text) { heard.push_back(text); }});
  EXPECT_THAT(heard, ElementsAre(HasSubstr("will not be a .gz file")));
  EXPECT_EQ(report.warnings, heard);
}

TEST(Api, AnErrorHasAHintAndSpellsNoFlag) {
  try {
    iterate(Star{.rules = "1,2", .size = 10, .limit = true});
    ADD_FAILURE() << "no error";
  } catch (const Error& error) {
    EXPECT_STREQ(error.what(), "`limit` is for misere play; add `misere`");
    EXPECT_EQ(error.hint(), "add `misere`");
  }
}

TEST(Api, EachBackEndOfThisMachinePassesItsSelfTest) {
  EXPECT_GT(survey_machine().cores, 0);
  EXPECT_NO_THROW(self_test(Settings::Backend::kCpu));
  EXPECT_THROW(self_test(Settings::Backend::kCuda, 1000), Error);
}

TEST(Threads, RunJobsAtOnce) {
  const auto jobs = [] {
    return summarise(Sweep{.last = 10'000'000, .full_only = true}).at("count").value_or("") + ' ' +
           summarise(GameTable{.game = {"nim:2"}, .size = 300}).at("p_positions").value_or("") +
           ' ' + solve({"kayles"}, {"7", "11", "10^20"}).grundy.value_or("") + ' ' +
           prove_strategy({"(1,0) (0,1) (-1,1)", true}).method;
  };
  auto other = std::async(std::launch::async, jobs);
  const std::string found = jobs();
  EXPECT_THAT(found, testing::StartsWith("713156 300 5 "));
  EXPECT_EQ(other.get(), found);
}

// The first job would take hours. The second stops it from inside, so the two surely overlap.
TEST(Threads, OneJobStopsWhileAnotherGoesOn) {
  std::stop_source source;
  std::atomic_flag under_way;
  const Settings stoppable{
      .threads = 1, .stop = source.get_token(), .on_progress = [&](const Progress& progress) {
        EXPECT_EQ(progress.unit, "values of m");
        under_way.test_and_set();
        under_way.notify_one();
      }};
  auto endless = std::async(std::launch::async,
                            [&] { return summarise(Sweep{.last = 1'000'000'000'000}, stoppable); });
  std::uint64_t rows = 0;
  stream(Sweep{.last = 10'000'000, .statistics = "", .full_only = true}, [&](const Batch& batch) {
    under_way.wait(false);
    source.request_stop();
    endless.wait();
    rows += batch.rows();
  });
  EXPECT_THROW(endless.get(), Stopped);
  EXPECT_EQ(rows, 713'156);
}

// Each of these would run for minutes at least.
TEST(Budget, IsKeptForCallersOfTheLibrary) {
  EXPECT_THAT([] { prove_strategy({"(2000,0) (0,2000)"}, Strategy::Scope::kFull, 0.01); },
              testing::Throws<Error>(testing::Property(&Error::kind, Error::Kind::kUndecided)));
}

TEST(Stop, EndsEveryKindOfJob) {
  const std::vector<std::function<void(const Settings&)>> jobs{
      [](const Settings& s) { summarise(Census{.largest = 40}, s); },
      [](const Settings& s) {
        summarise(GameTable{.game = {"wythoff"}, .size = 40'000, .grundy = true}, s);
      },
      [](const Settings& s) {
        iterate(Star{.rules = "(4,0) (0,3)", .size = 12'000, .misere = true}, s);
      },
      [](const Settings& s) { prove_period({"grundy"}, Table::Values::kGrundy, 1e6, s); },
      [](const Settings& s) {
        prove_strategy({"kayles", true, "", 16}, Strategy::Scope::kFull, 1e6, s);
      },
      [](const Settings& s) {
        stream(
            Smith{{"2..60", "2..60", "2..60"}}, [](const SmithForms&) {}, s);
      }};
  for (const auto& job : jobs) {
    std::stop_source source;
    const auto stop = [&](const Progress&) { source.request_stop(); };
    EXPECT_THROW(job({.stop = source.get_token(), .on_progress = stop}), Stopped)
        << &job - jobs.data();
  }
}

TEST(Stop, SavesACheckpointThatTheSameJobResumes) {
  const ScratchFolder folder;
  const Sweep job{.last = 1'000'000'000'000, .summary = true};
  Destination file({.output = folder.path("totals")});
  std::vector<std::string> news;
  for (const bool resumes : {false, true}) {
    std::stop_source source;
    const Settings settings{.stop = source.get_token(),
                            .on_progress = [&](const Progress&) { source.request_stop(); },
                            .on_news = [&](const std::string& text) { news.push_back(text); }};
    EXPECT_THROW(write(job, file, settings), Stopped);
    EXPECT_THAT(read_file(folder.path("totals.nimbit-checkpoint")),
                HasSubstr("sweep 1..1000000000000 --stat period --summary"));
    EXPECT_EQ(news.size(), resumes ? 1 : 0);
  }
}

TEST(Api, AsksQuestionsOfOrders) {
  std::vector<std::int64_t> found;
  const auto take = [&](const Batch& batch) {
    for (std::size_t row = 0; row < batch.rows(); ++row)
      found.push_back(static_cast<std::int64_t>(batch.columns[1].value(row)));
  };
  stream(Orders{.last = 100,
                .statistics = "sign*order",
                .question = {.where = "prime && N>2", .limit = 3}},
         take);
  stream(Orders{.last = 100, .primes_only = true, .question = {.count_at = "10,100"}}, take);
  EXPECT_THAT(found, testing::ElementsAre(-2, -4, 3, 4, 25));
  EXPECT_THROW(sweep({2, 2, "sign"}, [](std::uint64_t, auto) {}), Error);
}

}  // namespace
}  // namespace nimbit
