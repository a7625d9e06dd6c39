// check of windows, of the cells of one value, of long b-files, and within a budget.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(CheckParts, AWindowAndAValueAreReadInEveryFormat) {
  const Shell shell;
  for (const std::string part :
       {"wythoff --size 50 --window 10..29,5..40", "wythoff --size 20 --grundy --value 3",
        "wythoff --size 50 --window 1..9,0..8 --grundy --value 2",
        "2,5,7 --size 1e30 --window 1e25..1e25+40",
        "'(2,1) (1,3)' --size 1e30 --window 1e20..1e20+9,1e20..1e20+19"}) {
    for (const char* format : {"csv", "rows", "grid", "bfile", "positions", "npy"}) {
      const std::string written = fmt::format("nimbit table {} --format {} --quiet", part, format);
      shell.expect_verdict(fmt::format("{} | nimbit check - --game {}", written, part), 0, "ok: ");
    }
  }
}

TEST(CheckParts, AWrongCellOfAWindowIsNamedByItsPosition) {
  const Shell shell;
  const std::string table = "nimbit table nim:2 --size 50 --window 10..12,20..29 --grundy --quiet";
  const std::string check = " | nimbit check - --game nim:2 --grundy --window ";
  // The value of (12,29) is 12 XOR 29.
  for (const char* format : {"rows", "grid"}) {
    shell.expect_verdict(
        fmt::format("{} --format {} | sed '$s/17$/3/'{}10..12,20..29", table, format, check), 1,
        "position (12,29) has 3, and its options give 17");
  }
  // This window has the same values.
  shell.expect_failure(table + " --format rows" + check + "74..76,84..93", 2,
                       "outside the --window");
  shell.expect_failure(
      "nimbit table nim:2 --size 9 --grundy --value 2 --format csv --quiet | nimbit check - --game "
      "nim:2 --value 3",
      2, "--value 2");
}

TEST(CheckParts, ALongBfileIsJudgedAsAShortOneIs) {
  const Shell shell;
  static_cast<void>(shell.out("nimbit bfile A001122 --terms 1e5 --verify off --header >f"));
  const auto expect = [&](const std::string& edit, int code, const std::string& text) {
    shell.expect_verdict("sed '" + edit + "' f | nimbit check - --verify off", code, text);
  };
  expect("", 0, "all 100000 terms");
  expect("/^90000 /s/$/1/", 1, "line 90005: a(90000) is");
  expect("$s/ .*/ 5/", 1, "a(100000) is 5,");
  expect("/^90000 /d", 1, "the index 90001 follows 89999");
  expect("/^90000 /s/$/ # a remark/", 0, "all 100000 terms");
  expect("1d; /Command/d; /^90000 /d", 1, "the index 90001 follows 89999");
}

// These budgets suffice, so the stretches cover each file.
TEST(CheckBudget, StretchesFindAWrongTermAndAMissingOne) {
  for (const std::string job :
       {"bfile A001122 --terms 300", "bfile A002326 --terms 300", "bfile A101208 --terms 30",
        "sweep 70..400 --offset 5", "orders 9..3e4 --primes --where index==7 --stat N --offset 1",
        "orders 900 --primes --offset 1"}) {
    SCOPED_TRACE(job);
    const Shell shell;
    const std::string terms =
        shell.out("nimbit " + job + " --header -o f; grep -vc '#' f | tr -d '\\n'");
    const std::string check = " | nimbit check - --budget 1000";
    EXPECT_THAT(shell.out("cat f" + check + " --json"),
                HasSubstr(R"("ok":true,"checked":")" + terms + '"'));
    shell.expect_verdict("sed '/^12 /s/$/1/' f" + check, 1, "wrong: ");
    shell.expect_verdict("awk '/#/ || $1 < 12; !/#/ && $1 > 12 { print $1 - 1, $2 }' f" + check, 1,
                         "wrong: ");
    shell.expect_verdict("awk '1; END { print $1 + 1, $2 }' f" + check, 1, "wrong: ");
  }
}

// No further Wieferich prime is known, so the search for the third term outlasts any budget.
TEST(CheckBudget, SaysWhichShareWasChecked) {
  const Shell shell;
  write_file(shell.path("f"),
             "# Command: nimbit orders 1e18 --primes --where 'powmod(2,N-1,N^2)==1' --stat N+0 "
             "--offset 1\n1 1093\n2 3511\n3 5\n4 7\n");
  shell.expect_verdict("nimbit check f --budget 2 --threads 1 --backend cpu", 0,
                       "2 of the 4 values of 'f' agree, from its start; that is 50%");
  shell.expect_failure("nimbit check f --budget 1 --all", 2, "drop one");
}

}  // namespace
}  // namespace nimbit::test
