// nimbit check reads terms and tables in every form in which they are passed around.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

// The third term of A001122 is 11. Each form has {0} in its place.
TEST(CheckForms, OfASequence) {
  const Shell shell;
  for (const std::string form :
       {"3\n5\n{0}\n13\n", "a(n)\n3\n5\n{0}\n13\n", "3, 5, {0}, 13\n", "[3,5,{0},13]",
        "{{3, 5, {0}, 13}}", "3, 5, {0},\n13.\n", "[3, 5,\n {0}, 13]\n", "3 5 {0} 13\n",
        "A001122 ,3,5,{0},13,\n", "# all\nA001121 ,1,2,\nA001122 ,3,5,{0},13,\nA001123 ,7,\n",
        R"(Search: id:a001122
%I A001122 M2473
%S A001122 3,5,
%T A001122 {0},13
%N A001122 Primes.
%Y A001122 A000040 has them all.
%O A001122 1,1
)",
        R"({{"results":[{{"number":1122,"data":"3,5,{0},13","offset":"1,1"}}]}})",
        R"([ {{"number":1122,"data":"3,5,{0},13","offset":"1,1"}} ])",
        "3.0e+00\n5.0e+00\n{0}.0e+00\n1.3e+01\n", "1.0 3.0\n2.0 5.0\n3.0 {0}.0\n4.0 13.0\n",
        "1 3\n2 5\n3 {0}\n4 13\n\x1A"}) {
    SCOPED_TRACE(form);
    write_file(shell.path("right"), fmt::format(fmt::runtime(form), 11));
    write_file(shell.path("wrong"), fmt::format(fmt::runtime(form), 12));
    for (const std::string save : {"cat", "gzip", "iconv -t UTF-16"}) {
      shell.expect_verdict(save + " <right | nimbit check - --as A001122", 0, "all 4 terms");
      shell.expect_verdict(save + " <wrong >f; nimbit check f --as A001122", 1,
                           "a(3) is 12, and should be 11 in A001122");
    }
  }
}

TEST(CheckForms, AnEntryNamesItsSequenceAndOffset) {
  const Shell shell;
  shell.expect_verdict("echo 'A001122 ,3,5,11,' | nimbit check - --json", 0,
                       R"("sequence":"A001122")");
  shell.expect_verdict(R"(printf '%%S A001122 3,5\n%%O A001122 0,1\n' | nimbit check -)", 1,
                       "offset 1");
  shell.expect_failure(R"(printf 'A001122 ,3,5,\nA001123 ,7,\n' | nimbit check -)", 2, "--as");
  // A cross-reference does not name the entry.
  shell.expect_verdict(R"(printf '%%S 3,5,11\n%%Y A000045\n' | nimbit check -)", 4, "--as");
  shell.expect_verdict("echo 3, 5, 11 | nimbit check - --form-only", 1, "not a b-file");
}

TEST(CheckForms, ThatCannotBeReadAreNamed) {
  const Shell shell;
  for (const auto& [text, name] : {std::pair{"<!DOCTYPE html>\n", "'f'"},
                                   {R"({"count":"5"})", "JSON"},
                                   {"a(1)=3\na(2)=5\na(3)=11\n", "text such as"},
                                   {"m,period,order\n1,1,1\n2,1,2\n", "3 columns"},
                                   {"1.2e+05\n1.3e+05\n", "rounded"}}) {
    write_file(shell.path("f"), text);
    shell.expect_failure("nimbit check f --as A001122", 2, name);
  }
}

TEST(CheckForms, TwoANumbersAreNotGuessedBetween) {
  const Shell shell;
  write_file(shell.path("f"), "# Compare A137605. By Andr\u00E9.\n# A001122\n1 3\n2 5\n");
  shell.expect_verdict("nimbit check f", 4, "A137605 and A001122; say which it holds with --as");
  const Exit outcome = shell.run("nimbit check f --as A001122");
  EXPECT_THAT(outcome.out, HasSubstr("agree with A001122"));
  EXPECT_THAT(outcome.err, HasSubstr("not ASCII"));
  EXPECT_THAT(outcome.err, testing::Not(HasSubstr("verified")));
}

TEST(CheckForms, AllDifferencesAndALateStart) {
  const Shell shell;
  write_file(shell.path("b001122.txt"), "3 11\n4 14\n5 19\n6 30\n");
  shell.expect_verdict("nimbit check b001122.txt", 1, "--partial");
  EXPECT_EQ(shell.run("nimbit check b001122.txt --partial --all").out,
            "wrong: 'b001122.txt', line 2: a(4) is 14, and should be 13 in A001122\n"
            "wrong: 'b001122.txt', line 4: a(6) is 30, and should be 29 in A001122\n");
  shell.expect_verdict("nimbit check b001122.txt --partial --all --json", 1,
                       R"({"at":"6","found":"30","expected":"29","line":"4"}])");
  // The order of 2 modulo 2^61 - 1.
  shell.expect_verdict("echo $((2**60 - 1)) 61 | nimbit check - --as A002326 --partial", 0,
                       "all 1 terms");
  shell.expect_verdict(
      "nimbit table 2,5,7 --size 99 | tail -n 9 | nimbit check - --game 2,5,7 --partial", 0,
      "all 9 terms");
  shell.expect_verdict(
      "nimbit table nim:2 --size 9 --format rows | tail -n 9 | nimbit check - --game nim:2 "
      "--partial",
      0, "all 9 cells");
  EXPECT_EQ(shell.out("nimbit table 1 --size 9 -o t.npy; nimbit check t.npy --game 1 --misere "
                      "--all | grep -c wrong; true"),
            "9\n");
}

TEST(CheckForms, EveryTextFormatOfATable) {
  const Shell shell;
  for (const auto& [game, other, size] : {std::tuple{"2,5,7", "2,5,8", "60"},
                                          {"wythoff", "nim:2", "20"},
                                          {"'(2,1) (1,3)'", "'(2,1) (1,1)'", "30x2"},
                                          {"'(2,1) (1,3)'", "'(2,1) (1,2)'", "9x3"},
                                          {"nim:3", "'nim:3 (1,1,0)'", "4x5x3"},
                                          {"nim:3", "'nim:3 (1,1,0)'", "3x4x4"}}) {
    for (const std::string format :
         {"csv", "grid", "rows", "positions", "csv --grundy", "grid --grundy", "rows --grundy"}) {
      const std::string values = format.ends_with("--grundy") ? "--grundy" : "";
      const std::string table =
          fmt::format("nimbit table {} --size {} --format {} | nimbit check - {} --game ", game,
                      size, format, values);
      shell.expect_verdict(table + game, 0, "ok: ");
      shell.expect_verdict(table + other, 1, "wrong: ");
    }
  }
}

TEST(CheckForms, ATablesFaultsAreFoundWhereTheyAre) {
  const Shell shell;
  const auto expect = [&](const std::string& job, const std::string& edit, int code,
                          const std::string& text) {
    shell.expect_verdict(
        "nimbit table wythoff --size 12 " + job + " | " + edit + " | nimbit check - --game wythoff",
        code, text);
  };
  expect("--format positions", "sed '/^4 7$/d'", 1, "position (4,7) has 0");
  expect("--format positions", "sed '$a11 11'", 1, "position (11,11) has 1");
  expect("--format positions", "sort -r", 0, "P-positions");
  expect("--format csv", "sed '/^3,5,/s/1$/0/'", 1, "line 43: position (3,5) has 0");
  expect("--format rows", "sed 20d", 1, "position (1,7) should come here");
  expect("--format grid", "sed '4s/0$/1/'", 1, "line 4: position (3,11) has 1");
  expect("--format grid", R"(sed 's/[01]/&.000000000000000000e+00/g')", 0, "all 144 cells");
  shell.expect_failure(
      "nimbit table wythoff --size 9 --grundy --format csv --quiet | nimbit check - --game wythoff",
      2, "add --grundy");
  shell.expect_failure(
      "nimbit table nim:3 --size 9 --slice z=1 --format csv --quiet | nimbit check - --game nim:3",
      2, "a slice");
  const std::string four =
      "nimbit table nim:4 --size 2x3x2x5 --format grid --quiet | nimbit check - --game nim:4";
  shell.expect_failure(four, 2, "--size");
  shell.expect_verdict(four + " --size 2x3x2x5", 0, "all 60 cells");
}

TEST(CheckForms, AnArrayThatIsPackedOrNamesNoByteOrder) {
  const Shell shell;
  const std::string table = "nimbit table nim:2 --size 9 --grundy --format npy | ";
  shell.expect_verdict(table + "gzip | nimbit check - --game nim:2 --grundy", 0, "all 81 cells");
  shell.expect_verdict(table + R"(sed "1s/'|u1',/'u1', /" | nimbit check - --game nim:2 --grundy)",
                       0, "all 81 cells");
}

TEST(CheckForms, Certificates) {
  const Shell shell;
  static_cast<void>(shell.out("nimbit strategy 1,2 -o c.json"));
  shell.expect_verdict("iconv -t UTF-16 c.json | nimbit check -", 0, "holds for all");
  shell.expect_verdict(R"({ cat c.json; printf '\032'; } | nimbit check -)", 0, "holds for all");
  shell.expect_verdict(R"(sed '1a"quotient_order": "9",' c.json | nimbit check -)", 1,
                       "repeats the key");
  // Every move is odd, so the even heaps are the P-positions; with one even move they are not.
  const auto with_moves = [&](const std::string& first, const std::string& second) {
    write_file(
        shell.path("c.json"),
        fmt::format(
            R"({{"format":"nimbit certificate","version":1,"method":"periodic","game":{{"dimensions":"2",)"
            R"("rules":[["1","0"],["{}","{}"]],"defeated":[],"misere":false}},)"
            R"("strategy":{{"thresholds":["0","0"],"periods":["2","1"],"cells":"PN"}}}})",
            first, second));
    return "nimbit check c.json";
  };
  shell.expect_verdict(with_moves("1073741823", "1073741823"), 0, "holds for all");
  shell.expect_verdict(with_moves("1073741822", "1073741823"), 1, "(1073741822,1073741823)");
}

}  // namespace
}  // namespace nimbit::test
