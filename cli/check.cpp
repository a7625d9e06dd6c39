// nimbit check
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/invocation.hpp"
#include "host/check/bfile_check.hpp"
#include "host/check/npy_check.hpp"
#include "host/games/notation.hpp"
#include "host/io/npy_reader.hpp"
#include "host/io/numbers.hpp"
#include "host/oeis/catalogue.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value file, as, game, grundy, misere, size, packed, form_only;
  CommonArguments common;
};

// The reference shares no code with what may have written the file, so it is the one to judge,
// where it takes no more than seconds.
TableMaker maker_of(const Arguments& arguments, const RunOptions& options) {
  constexpr double kMostOptionsByReference = 5e8;
  const MoveSet game = parse_game(*arguments.game);
  return {game.dimensions, [game, &arguments, &options](const std::vector<u64>& sizes) {
            const TableJob job =
                cut_to_box(game, sizes, arguments.grundy.has_value(), arguments.misere.has_value());
            const Geometry geometry(job);
            TableOptions how{options};
            if (options.backend == Backend::kAuto &&
                static_cast<double>(geometry.cells()) * static_cast<double>(geometry.options + 4) <=
                    kMostOptionsByReference) {
              how.run.backend = Backend::kReference;
            }
            return whole_table(job, how);
          }};
}

Verdict check_table(const File& file, const Arguments& arguments, const RunOptions& options) {
  if (arguments.as || arguments.form_only)
    throw Refusal(file.name() + " is a table, and --as and --form-only are for b-files");
  if (!arguments.game) throw Refusal(file.name() + " is a table; say whose with --game GAME");
  NpyClaim claim{maker_of(arguments, options), {}, arguments.packed.has_value()};
  if (arguments.size) claim.sizes = parse_box(*arguments.size, claim.game.dimensions);
  return check_npy(file, claim);
}

Verdict check_terms(const File& file, const Arguments& arguments, const RunOptions& options) {
  if (arguments.size || arguments.packed)
    throw Refusal(file.name() + " is not an npy file, which --size and --packed are for");
  BfileClaim claim{*arguments.file, {}, {}, arguments.form_only.has_value()};
  if (arguments.game) claim.game = maker_of(arguments, options);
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
  if (arguments.game && (arguments.as || arguments.form_only))
    throw Refusal("--game checks a table's values; leave out --as and --form-only");
  if (!arguments.game && (arguments.grundy || arguments.misere))
    throw Refusal("--grundy and --misere describe a game; give it with --game");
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
  return {
      "check",
      "Check every value of a b-file or a table, nimbit's or anyone's",
      arguments->common.after(
          {{"FILE", "", "A b-file or an npy file; - for standard input", &arguments->file, true},
           {"--as", "ANUMBER", "The sequence, if the file's name or comments do not say",
            &arguments->as},
           {"--form-only", "", "Check only that it has the form of a b-file",
            &arguments->form_only},
           {"--game", "GAME", "The game whose table it is", &arguments->game},
           {"--grundy", "", "It holds Grundy values, not outcomes", &arguments->grundy},
           {"--misere", "", "The player who cannot move wins", &arguments->misere},
           {"--size", "SIZE", "The table's size, which a packed file does not say",
            &arguments->size},
           {"--packed", "", "It is packed; needed only if the last side is 1", &arguments->packed}},
          "Text by default, or json"),
      {"check b137605.txt", "check terms.csv --as A001122 --json",
       "check table.npy --game \"(2,1) (1,3)\" --grundy"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
