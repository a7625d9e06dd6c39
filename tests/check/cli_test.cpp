// nimbit check, on b-files as people save them and on tables as NumPy does.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/io/npy.hpp"
#include "host/oeis/catalogue.hpp"
#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;

TEST(Check, FindsAWrongLastTermOfEverySequence) {
  const Shell shell;
  for (const Sequence& sequence : catalogue()) {
    const std::string file = fmt::format("b{}.txt", sequence.name.substr(1));
    // Only a few Wieferich primes are known.
    const u64 terms = sequence.job.find("N^2") == std::string_view::npos ? 8 : 2;
    shell.expect_verdict(fmt::format("nimbit bfile {0} --terms {2} -o {1} && nimbit check {1}",
                                     sequence.name, file, terms),
                         0, fmt::format("all {} terms", terms));
    shell.expect_verdict(fmt::format("sed -i '$s/$/7/' {0} && nimbit check {0}", file), 1,
                         fmt::format("line {}: a({})", terms, sequence.offset + terms - 1));
  }
}

TEST(Check, GivesASavedFileTheVerdictOfItsCleanTwin) {
  const Shell shell;
  write_file(shell.path("right"), "1 3\n2 5\n3 11\n4 13\n");
  write_file(shell.path("wrong"), "1 3\n2 5\n3 7\n4 13\n");
  for (const std::string save :
       {R"(sed '1s/^/\xef\xbb\xbf/')", "iconv -t UTF-16",
        R"({ printf '\376\377'; iconv -t UTF-16BE; })", R"(sed 's/$/\r/')", R"(tr '\n' '\r')",
        R"(tr ' ' '\t')", "tr ' ' ,", "tr ' ' ';'", "sed 's/^/  /; s/ /   /g'", "sed G",
        "sed '2a# a remark'", "sed '1in a(n)'", "sed '1iPrimes with primitive root 2'",
        "head -c -1", "sed 's/ / +0/'"}) {
    const Exit right = shell.run(save + " <right | nimbit check - --as 1122");
    EXPECT_EQ(right.code, 0) << save;
    EXPECT_THAT(right.err, HasSubstr("strict form")) << save;
    shell.expect_verdict(save + " <wrong | nimbit check - --as A001122", 1,
                         "a(3) is 7, and should be 11");
  }
  EXPECT_THAT(shell.run("nimbit check right --as A001122").err, testing::Not(HasSubstr("strict")));
  shell.expect_verdict(
      "sed '1i# A001122' wrong >named; nimbit check named --json", 1,
      R"({"ok":false,"checked":"2","first_difference":{"at":"3","found":"7","expected":"11","line":"4"})");
  shell.expect_verdict("nimbit check right --as A001122 --json", 0,
                       R"({"ok":true,"checked":"4","first_difference":null)");
}

TEST(Check, NamesTheLineThatBreaksTheFormat) {
  const Shell shell;
  for (const auto& [text, reason] : {std::pair{"1 3\n3 11\n", "line 2: the index 3 follows 1"},
                                     {"1 3\n1 3\n", "line 2: the index 1 is repeated"},
                                     {"#\n0 3\n1 5\n", "line 2: the first index is 0"},
                                     {"1 3\n2 5.0\n", "line 2: the term '5.0'"},
                                     {"# nothing\n", "no terms"}}) {
    write_file(shell.path("b001122.txt"), text);
    shell.expect_verdict("nimbit check b001122.txt", 1, reason);
    shell.expect_verdict("nimbit check b001122.txt --form-only", 1, reason);
  }
}

TEST(Check, SaysWhenItCheckedOnlyTheForm) {
  const Shell shell;
  write_file(shell.path("b000004.txt"), "-1 \u22125\n0 " + std::string(5000, '9'));
  shell.expect_verdict("nimbit check b000004.txt", 4, "cannot compute A000004");
  shell.expect_verdict("nimbit check - <b000004.txt --json", 4, R"({"ok":false,"checked":"0")");
  shell.expect_verdict("nimbit check b000004.txt --form-only", 0, "nothing more was checked");
}

TEST(Check, PeoplesOwnFiles) {
  if (oeis_folder().empty()) GTEST_SKIP() << "NIMBIT_OEIS_DIR is not set";
  const Shell shell;
  for (const auto& [name, code] : {std::pair{"001122", 0},
                                   {"056923", 4},
                                   {"153080", 4},
                                   {"051070", 4},
                                   {"069675_py", 4},
                                   {"327684", 4},
                                   {"076623", 1},
                                   {"323450", 1}}) {
    EXPECT_EQ(shell.run(fmt::format("nimbit check '{}/saved/b{}.txt'", oeis_folder(), name)).code,
              code)
        << name;
  }
}

TEST(Check, StreamsAndRefusesOversizedInputInLittleMemory) {
  const Shell shell;
  const std::string small = "ulimit -d 120000; nimbit check --threads 1 ";
  shell.expect_verdict(
      "nimbit bfile A137607 --terms 1.2e7 -o b137607.txt; " + small + "b137607.txt", 0,
      "all 12000000 terms");
  shell.expect_failure(
      "head -c 20M /dev/zero | tr '\\0' 7 >long; truncate -s 1G long; " + small + "long", 2,
      "16 MiB");
  write_file(shell.path("huge.npy"),
             npy_header("|b1", std::vector<u64>{1'000'000'000, 1'000'000'000}) + "abc");
  shell.expect_failure(small + "huge.npy --game '(1,1)'", 2, "claims more");
}

TEST(Check, ATablesOwnFiles) {
  const Shell shell;
  for (const auto& [game, size] : {std::pair{"'(2,1) (1,3)'", "70x203"},
                                   {"wythoff --grundy", "300"},
                                   {"squares --misere", "5e6"},
                                   {"nim:3", "9"}}) {
    for (const char* backend : {"auto", "cpu"}) {
      shell.expect_verdict(
          fmt::format("nimbit table {0} --size {1} -o t.npy --force && nimbit check "
                      "t.npy --game {0} --backend {2}",
                      game, size, backend),
          0, "follow from their options");
    }
  }
  shell.expect_verdict(
      "nimbit table wythoff --grundy --size 30 --format bfile | head -n 400 | nimbit "
      "check - --game wythoff --grundy",
      0, "all 400 terms");
  shell.expect_verdict("nimbit table 1,2 --size 30 | nimbit check - --game 1,2 --misere", 1,
                       "a(0) is 1, and should be 0");
}

TEST(Check, APackedTable) {
  const Shell shell;
  const std::string check = "nimbit check p.npy --game '(2,1) (1,3)' ";
  shell.expect_verdict(
      "nimbit table '(2,1) (1,3)' --size 50x21 --packed -o p.npy && " + check + "--size 50x21", 0,
      "all 1050 cells");
  shell.expect_failure(check + "--size 50x25", 2, "packed or not");
  EXPECT_THAT(shell.run(check).err, HasSubstr("--size if packed"));
  std::string bytes = read_file(shell.path("p.npy"));
  bytes[bytes.size() - 4] ^= 0x10;
  write_file(shell.path("p.npy"), bytes);
  shell.expect_verdict(check + "--size 50x21 --json", 1, R"("at":"48,19")");
}

// Two heaps of Nim, whose Grundy value is x XOR y, in a box of 3 x 5.
std::string saved_nim(const std::string& type, bool fortran, int wrong_value = 1 ^ 3) {
  std::string file = npy_header(type, std::vector<u64>{3, 5});
  if (fortran) file.replace(file.find("False"), 5, "True ");
  const auto bytes = static_cast<std::size_t>(type[2] - '0');
  for (int i = 0; i < 15; ++i) {
    const int x = fortran ? i % 3 : i / 5;
    const int y = fortran ? i / 3 : i % 5;
    const int value = x == 1 && y == 3 ? wrong_value : x ^ y;
    auto word = static_cast<u64>(value);
    if (type[1] == 'f')
      word = bytes == 8 ? std::bit_cast<u64>(1.0 * value)
                        : std::bit_cast<u32>(static_cast<float>(value));
    for (std::size_t b = 0; b < bytes; ++b)
      file += static_cast<char>(word >> 8 * (type[0] == '>' ? bytes - 1 - b : b));
  }
  return file;
}

TEST(Check, ATableThatNumPySaved) {
  const Shell shell;
  const std::string check = "nimbit check t.npy --game nim:2 --grundy";
  for (const std::string type :
       {"|u1", "|i1", "<i2", ">u2", ">i4", "<u4", "<i8", ">u8", "<f4", ">f8"}) {
    for (const bool fortran : {false, true}) {
      write_file(shell.path("t.npy"), saved_nim(type, fortran));
      shell.expect_verdict(check, 0, "all 15 cells");
      const int wrong = type[1] == 'u' ? 7 : -2;
      write_file(shell.path("t.npy"), saved_nim(type, fortran, wrong));
      shell.expect_verdict(check, 1, fmt::format("(1,3) has {}, and its options give 2", wrong));
    }
  }
  shell.expect_failure("nimbit check t.npy", 2, "--game");
  shell.expect_failure("nimbit check t.npy --game 1,2", 2, "2 dimensions");
  shell.expect_failure("truncate -s -1 t.npy; " + check, 2, "cut short");
  write_file(shell.path("t.npy"), saved_nim("<c8", false));
  shell.expect_failure(check, 2, "'<c8'");
}

}  // namespace
}  // namespace nimbit::test
