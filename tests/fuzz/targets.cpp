#include "tests/fuzz/targets.hpp"

#include <fmt/ranges.h>
#include <sys/mman.h>

#include "host/base/numbers.hpp"
#include "host/check/certificate.hpp"
#include "host/games/any/any_game.hpp"
#include "host/games/census/family.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/misere/certificate.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/sectors/search.hpp"
#include "host/games/sectors/strata.hpp"
#include "host/games/strategy/findings.hpp"
#include "host/io/bfile_reader.hpp"
#include "host/io/checksum.hpp"
#include "host/io/npy.hpp"
#include "host/io/npy_reader.hpp"
#include "host/io/number_list.hpp"
#include "host/rows/formulas.hpp"
#include "host/store/checkpoint.hpp"
#include "host/store/record.hpp"
#include "host/store/shard.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit::test {
namespace {

void promise(bool kept, const char* what) {
  if (!kept) throw std::logic_error(what);
}

// A parser may turn its input down, in one line.
template <class Parse>
void attempt(Parse parse) {
  try {
    parse();
  } catch (const Refusal& refusal) {
    promise(std::string_view(refusal.what()).find('\n') == std::string_view::npos, "two lines");
  } catch (const BrokenBfile&) {
  } catch (const Damaged&) {
  }
}

File file_of(std::string_view bytes) {
  File file(memfd_create("input", 0), "input");
  file.write(bytes);
  return file;
}

void numbers(std::string_view text) {
  attempt([&] {
    const u64 number = parse_number(text, "n");
    promise(parse_number(std::to_string(number), "n") == number, "a number does not come back");
  });
  attempt([&] {
    const Range range = parse_range(text, "range", {1, kMaxU64});
    promise(range.first >= 1 && range.first <= range.last, "a range is empty");
  });
  attempt(
      [&] { promise(!parse_sizes(text, "size", longest_side()).empty(), "a size has no side"); });
  attempt([&] { promise(parse_seconds(text, "time") > 0, "a time is not positive"); });
  attempt([&] { promise(parse_part(text, "1").index > 0, "a part has the number 0"); });
}

void expect_to_come_back(const MoveSet& game) {
  promise(game.dimensions >= 1 && game.dimensions <= kMaxDimensions, "impossible dimensions");
  if (game.moves.empty() || game.moves.size() > 1000) return;
  std::string text;
  for (const Point& move : game.moves)
    text += fmt::format("({}) ", fmt::join(move.data(), move.data() + game.dimensions, ","));
  try {
    promise(parse_game(text).moves == game.moves, "moves do not come back");
  } catch (const Refusal&) {
    promise(false, "moves are refused the second time");
  }
}

void expect_first_to_come_back(const GameFamily& family) {
  const AnyGame first = family.game(0, false);
  if (const auto* moves = std::get_if<MoveSet>(&first.rules)) expect_to_come_back(*moves);
}

void games(std::string_view text) {
  // These would open whatever file the text names.
  if (text.starts_with('@') || text.starts_with("terms:")) return;
  attempt([&] { expect_to_come_back(parse_game(text)); });
  attempt([&] { promise(parse_any_game({std::string(text)}).dimensions() > 0, "no dimensions"); });
  attempt([&] { parse_any_game({"(1,0) (-1,1)", false, std::string(text)}); });
  attempt([&] {
    const auto family = games_with_parameters(text, "a=2");
    expect_first_to_come_back(*family);
  });
}

void certificates(std::string_view bytes) {
  try {
    attempt([&] { prove_again(bytes, Deadline(0.1)); });
  } catch (const Mismatch&) {
  } catch (const Undecided&) {
  }
}

std::string certificate_of(const nimbit::Game& text) {
  const FiniteRules game = parse_any_game(text).as_lattice();
  lattice::Findings found{game, lattice::find_strategy(game, Deadline()).proved.value()};
  found.add_consequences(Deadline());
  return found.certificate();
}

std::string quotient_of(const char* game, u64 heap) {
  misere::QuotientSearch search(parse_any_game({game}).as_heap_game());
  search.reach(heap, Deadline());
  return misere::certificate_of(search.quotient(), search.period().has_value());
}

std::string sectors_of(const nimbit::Game& text, bool grundy) {
  const FiniteRules rules = parse_any_game(text).as_lattice(grundy);
  lattice::Findings found{rules, sectors::find_sectors(rules, Deadline()).proved.value(),
                          grundy ? lattice::Scope::kGrundy : lattice::Scope::kFull};
  found.add_consequences(Deadline());
  return found.certificate();
}

void expect_bfile_to_come_back(const File& given) {
  const auto cleaned = [](const File& file, bool strict) {
    BfileReader reader(file.own_path(), "input");
    std::string clean;
    while (const auto term = reader.next())
      clean += fmt::format("{} {}\n", term->index, term->value);
    promise(!strict || reader.liberties().empty(), "a clean b-file is not strict");
    return clean;
  };
  std::string clean;
  attempt([&] { clean = cleaned(given, false); });
  promise(clean.empty() || cleaned(file_of(clean), true) == clean, "terms do not come back");
}

// The same bytes as every kind of file that the one reader serves.
void files(std::string_view bytes) {
  const File file = file_of(bytes);
  const std::string argument = "@" + file.own_path();
  expect_bfile_to_come_back(file);
  attempt([&] { expect_to_come_back(parse_game(argument)); });
  attempt([&] { expect_to_come_back(parse_game("terms:" + file.own_path())); });
  attempt([&] { parse_any_game({argument}); });
  attempt([&] { expect_first_to_come_back(*games_of_file(file.own_path())); });
  attempt([&] {
    const auto list = read_number_list(argument, "N", {1, kMaxU64});
    promise(read_number_list(fmt::format("{},", fmt::join(list, ",")), "N", {1, kMaxU64}) == list,
            "a list does not come back");
  });
}

// A formula has the value that GMP finds, or both fail.
void expressions(std::string_view text) {
  numbers(text);
  attempt([&] {
    const RowExpression expression(text, "the expression");
    const auto value_of = [](const std::string& name) { return static_cast<u32>(name[0] % 4); };
    const Formula formula = expression.compile(expression.conditions(), value_of);
    const auto load = [](u32 input, cpu::RowList, cpu::Values& out) { out.fill(1, input); };
    const i128 found = cpu::Evaluator().run(formula.steps, 1, load)[0];
    i128 expected = kFailure;
    try {
      expected = to_wide(evaluate(
          RowExpression(expression.text(), "").nodes(),
          row_arithmetic([&](const std::string& name) { return mpz_class(value_of(name)); })));
    } catch (const BadExpression&) {  // NOLINT(bugprone-empty-catch)
    }
    promise(found == expected, "a formula differs from its expression");
  });
  attempt([&] { parse_marks(text, 1, 1000); });
  try {
    parse_definitions(text);
  } catch (const BadExpression&) {
  }
}

void npy(std::string_view bytes) {
  const File file = file_of(bytes);
  attempt([&] {
    NpyReader reader(file);
    const NpyHeader& header = reader.header();
    const std::string items = reader.read(header.items);
    promise(items.size() == header.items * header.type.bytes, "items are missing");
    promise(!header.type.text(items.data()).empty(), "an item has no text");
  });
}

// No mutation would match a checksum, so each input is also tried with the right one.
void checkpoints(std::string_view bytes) {
  const std::string sealed = fmt::format("{}checksum {}\n", bytes, Checksum::of(bytes));
  for (const std::string_view input : {bytes, std::string_view(sealed)}) {
    attempt([&] {
      const std::string written = Checkpoint::parse(Lazy<char>::view(input), "input").bytes();
      promise(Checkpoint::parse(Lazy<char>::view(written), "").bytes() == written,
              "it does not come back");
    });
    attempt([&] {
      std::string_view rest = input;
      const Part part = ShardLabel::take(rest, "input").part;
      promise(part.index >= 1 && part.index <= part.count, "an impossible part");
    });
  }
}

std::string unsealed(const std::string& record) {
  return record.substr(0, record.rfind("checksum "));
}

}  // namespace

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"expressions",
       expressions,
       {"2.5e9", "10^12+10^6..2^63-1", "1_000x3*2^4", "slurm/8", "0.05", "a=1..30,b=a+1..30",
        "a<3b<=term:(2+1)&&!(c%-2)||m/0", "gcd(2^126,c)**2-isqrt(1.5e9*a)", "10^n", "isprime(c),7",
        "98 e9T", "(a-1)/(2*b)==min(c/3,1)//(1/a)", "n-1-111120556"}},
      {"games",
       games,
       {"{1, 3, 4}", "(2,1) (k,0) (k^2+1,3k)", "wythoff (1,2)", "powers:3", "nim:a", "(1,0) (-1,2)",
        "octal:4.07", "(k,l : 0<=k<=l<2k+2) (1,0..3)", "S=\\{(k+isqrt(5k^2))//2 : k!=2\\}",
        "[[2,1],[1,3]]", "a,2(a+1)", "n -> n-1, n/2, (k|n-k : k<n), (*0 : n<3)",
        "(x,y) -> (x-k*y,y : y>0) (x,1)|(y,0)", "(x,y) -> (x-k,y) (x,y-a)"}},
      {"files",
       files,
       {"\xEF\xBB\xBFx;y\r\n2;1\r\n\r\n1;3 # two\r\n", "\"1\",\"2\"\n", "0 1\n1 4\n", "1,0\n-1,1\n",
        "# A000045\nn a(n)\n-1\t\u22125\n0, +007\n",
        std::string("\xFF\xFE"
                    "1\0 \0"
                    "2\0",
                    8),
        "N\r\n5\r\n2^7 - 1\r\n9.0\r\n1.2E+01\r\n", "[5, 9,\n 11]\n",
        "My games\ngame\n\"2,5,7\"\n'k^2',\n"}},
      {"npy", npy, {npy_header("<i2", std::vector<u64>{2, 3}) + "abcdefghijkl"}},
      {"certificates",
       certificates,
       {certificate_of({"(1,1)"}), certificate_of({"1,2", true}),
        certificate_of({"(1,0) (-1,1)"})}},
      {"sector_certificates",
       certificates,
       {sectors_of({"(1,1)"}, false), sectors_of({"(0,2) (1,2) (2,1)", true}, true)}},
      {"quotient_certificates",
       certificates,
       {quotient_of("octal:0.75", 99), quotient_of("grundy", 7), quotient_of("1,3", 99)}},
      {"checkpoints",
       checkpoints,
       {unsealed(Checkpoint{{"job"},
                            4,
                            "0",
                            Verify::kCross,
                            false,
                            {{"sweep", Lazy<char>::own(std::string("12345678"))}}}
                     .bytes()),
        unsealed(ShardLabel{{"job"}, {2, 3}, {}}.bytes())}}};
  return targets;
}

}  // namespace nimbit::test
