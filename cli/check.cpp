// nimbit check
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/invocation.hpp"
#include "host/check/bfile_check.hpp"
#include "host/check/npy_check.hpp"
#include "host/games/notation.hpp"
#include "host/io/npy_reader.hpp"
#include "host/io/numbers.hpp"
#include "host/lattice/certificate.hpp"
#include "host/oeis/catalogue.hpp"
#include "host/run/errors.hpp"
#include "host/run/machine.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  GameArguments game;
  Value file, as, grundy, size, packed, form_only;
  CommonArguments common;
};

// The reference shares no code with what may have written the file, so it is the one to judge,
// where it takes no more than seconds.
TableMaker maker_of(const Arguments& arguments, const RunOptions& options) {
  constexpr double kMostOptionsByReference = 5e8;
  const AnyGame game = arguments.game.parse();
  const bool grundy = arguments.grundy.has_value();
  return {game.dimensions(), [game, grundy, &options](const std::vector<u64>& sizes) {
            TableOptions how{options};
            if (options.backend == Backend::kAuto &&
                game.reference_effort(sizes) * static_cast<double>(count_cells(sizes)) <=
                    kMostOptionsByReference)
              how.run.backend = Backend::kReference;
            return game.table(sizes, grundy, how);
          }};
}

Verdict check_proof(const File& file, const Arguments& arguments) {
  constexpr double kBytesForAByte = 40;
  if (arguments.game.game || arguments.as || arguments.form_only || arguments.size ||
      arguments.packed)
    throw Refusal(file.name() + " is a certificate, which names its own game; give it alone");
  require_memory(kBytesForAByte * static_cast<double>(file.size()), "this certificate",
                 "check it on a larger machine");
  try {
    const auto [game, cases] = lattice::check_certificate(file.read(0, file.size()));
    Verdict verdict{Verdict::Kind::kRight,
                    fmt::format("{} holds for all positions of {}", file.name(), describe(game)),
                    cases};
    verdict.report.remark = fmt::format("proved again, in {} cases", cases);
    return verdict;
  } catch (const Mismatch& error) {
    return {Verdict::Kind::kWrong, fmt::format("{}: {}", file.name(), error.what())};
  } catch (const lattice::OutOfTime&) {
    return {Verdict::Kind::kUndecided, file.name() + " poses a question that is too hard for isl"};
  }
}

Verdict check_table(const File& file, const Arguments& arguments, const RunOptions& options) {
  if (arguments.as || arguments.form_only)
    throw Refusal(file.name() + " is a table, and --as and --form-only are for b-files");
  if (!arguments.game.game) throw Refusal(file.name() + " is a table; say whose with --game GAME");
  NpyClaim claim{maker_of(arguments, options), {}, arguments.packed.has_value()};
  if (arguments.size) claim.sizes = parse_box(*arguments.size, claim.game.dimensions);
  return check_npy(file, claim);
}

Verdict check_terms(const File& file, const Arguments& arguments, const RunOptions& options) {
  if (arguments.size || arguments.packed)
    throw Refusal(file.name() + " is not an npy file, which --size and --packed are for");
  BfileClaim claim{*arguments.file, {}, {}, arguments.form_only.has_value()};
  if (arguments.game.game) claim.game = maker_of(arguments, options);
  if (arguments.as) claim.a_number = a_number_of(*arguments.as);
  if (arguments.as && claim.a_number.empty())
    throw Refusal(
        fmt::format("--as {} is not an A-number such as A137605", in_quotes(*arguments.as)));
  return check_bfile(file, claim, options);
}

Verdict check(const Arguments& arguments, const RunOptions& options) {
  const File file = File::to_reread(*arguments.file == "-" ? "/dev/stdin" : *arguments.file);
  const std::string start = file.read(0, 64);
  if (start.starts_with("nimbit shard "))
    throw Refusal(file.name() + " is a shard; merge the shards, and check the result");
  if (const std::size_t first = start.find_first_not_of(" \t\r\n\xEF\xBB\xBF");
      first < start.size() && start[first] == '{')
    return check_proof(file, arguments);
  if (start.starts_with(kNpyMagic) || arguments.file->ends_with(".npy"))
    return check_table(file, arguments, options);
  return check_terms(file, arguments, options);
}

std::string as_open_json(const Verdict& verdict) {
  nlohmann::ordered_json object{{"ok", verdict.kind == Verdict::Kind::kRight},
                                {"checked", std::to_string(verdict.checked)},
                                {"first_difference", nullptr},
                                {"verdict", verdict.text}};
  if (const auto& difference = verdict.first_difference) {
    auto& first = object["first_difference"];
    first = {
        {"at", difference->at}, {"found", difference->found}, {"expected", difference->expected}};
    if (difference->line) first["line"] = std::to_string(*difference->line);
  }
  std::string text = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.pop_back();
  return text;
}

ExitCode run(const Arguments& arguments) {
  if (arguments.game.game && (arguments.as || arguments.form_only))
    throw Refusal("--game checks a table's values; leave out --as and --form-only");
  if (!arguments.game.game && (arguments.grundy || arguments.game.misere ||
                               arguments.game.defeated || arguments.game.max_heap))
    throw Refusal(
        "--grundy, --misere, --defeated and --max-heap describe a game; give it with --game");
  const bool json = arguments.common.wants_json("a verdict");
  Invocation invocation(arguments.common, "values");
  const Verdict verdict = check(arguments, invocation.options());
  const auto kind = static_cast<std::size_t>(verdict.kind);
  invocation.output().write(
      json
          ? as_open_json(verdict) + invocation.json_tail(verdict.report)
          : fmt::format("{}: {}\n", std::array{"ok", "wrong", "undecided"}.at(kind), verdict.text));
  invocation.finish(verdict.report, verdict.notes);
  return std::array{kDone, kWrongValue, kUndecided}.at(kind);
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"check",
          "Check every value of a b-file, a table or a certificate, nimbit's or anyone's",
          arguments->common.after(
              arguments->game.before(
                  {{"FILE", "", "A b-file, an npy file or a certificate; - for standard input",
                    &arguments->file, true},
                   {"--as", "ANUMBER", "The sequence, if the file's name or comments do not say",
                    &arguments->as},
                   {"--form-only", "", "Check only that it has the form of a b-file",
                    &arguments->form_only},
                   {"--grundy", "", "It holds Grundy values, not outcomes", &arguments->grundy},
                   {"--size", "SIZE", "The table's size, which a packed file does not say",
                    &arguments->size},
                   {"--packed", "", "It is packed; needed only if the last side is 1",
                    &arguments->packed}},
                  "--game"),
              "Text by default, or json"),
          {"check b137605.txt", "check terms.csv --as A001122 --json",
           "check table.npy --game \"(2,1) (1,3)\" --grundy"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
