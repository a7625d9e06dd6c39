// nimbit check
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/check/check.hpp"
#include "host/oeis/catalogue.hpp"
#include "host/subtraction/rules/notation.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  GameArguments game;
  Value file, as, grundy, size, packed, form_only, all, partial;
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

Claim claim_of(const Arguments& arguments, const RunOptions& options) {
  Claim claim{.path = *arguments.file,
              .a_number = a_number_of(arguments.as.value_or("")),
              .grundy = arguments.grundy.has_value(),
              .packed = arguments.packed.has_value(),
              .form_only = arguments.form_only.has_value(),
              .all = arguments.all.has_value(),
              .partial = arguments.partial.has_value()};
  if (arguments.as && claim.a_number.empty()) {
    throw Refusal(
        fmt::format("--as {} is not an A-number such as A137605", in_quotes(*arguments.as)));
  }
  if (!arguments.game.game) return claim;
  claim.game = maker_of(arguments, options);
  if (arguments.size) claim.sizes = parse_box(*arguments.size, claim.game->dimensions);
  return claim;
}

nlohmann::ordered_json as_json(const Difference& difference) {
  nlohmann::ordered_json object{
      {"at", difference.at}, {"found", difference.found}, {"expected", difference.expected}};
  if (difference.line) object["line"] = std::to_string(*difference.line);
  return object;
}

std::string as_open_json(const Verdict& verdict, bool all) {
  nlohmann::ordered_json object{{"ok", verdict.kind == Verdict::Kind::kRight},
                                {"checked", std::to_string(verdict.checked)},
                                {"first_difference", nullptr},
                                {"verdict", spell_options(verdict.text)},
                                {"sequence", nullptr}};
  if (!verdict.differences.empty()) object["first_difference"] = as_json(verdict.differences[0]);
  if (!verdict.sequence.empty()) object["sequence"] = verdict.sequence;
  if (all) {
    auto& list = object["differences"] = nlohmann::ordered_json::array();
    for (const Difference& difference : verdict.differences) list.push_back(as_json(difference));
  }
  std::string text = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text.pop_back();
  return text;
}

std::string as_text(const Verdict& verdict) {
  std::string text;
  for (const Difference& difference : verdict.differences)
    text += fmt::format("wrong: {}\n", difference.text);
  // The form may have broken after some differences.
  if (!verdict.differences.empty() && verdict.text == verdict.differences[0].text) return text;
  const auto kind = static_cast<std::size_t>(verdict.kind);
  return fmt::format("{}{}: {}\n", text, std::array{"ok", "wrong", "undecided"}.at(kind),
                     spell_options(verdict.text));
}

ExitCode run(const Arguments& arguments) {
  if (arguments.game.game && (arguments.as || arguments.form_only))
    throw Refusal("--game checks a table's values", "leave out --as and --form-only");
  if (!arguments.game.game && (arguments.grundy || arguments.game.misere ||
                               arguments.game.defeated || arguments.game.max_heap))
    throw Refusal("--grundy, --misere, --defeated and --max-heap describe a game",
                  "give it with --game");
  if (!arguments.game.game && arguments.size)
    throw Refusal("--size is that of a game's table", "give the game with --game");
  if (arguments.form_only && arguments.all)
    throw Refusal("--form-only compares no values for --all to list", "drop one of the two");
  const bool json = arguments.common.wants_json("a verdict");
  Invocation invocation(arguments.common, "values");
  Verdict verdict = check_file(claim_of(arguments, invocation.options()), invocation.options());
  invocation.output().write(json ? as_open_json(verdict, arguments.all.has_value()) +
                                       invocation.json_tail(verdict.report)
                                 : as_text(verdict));
  if (arguments.all && !verdict.differences.empty()) {
    verdict.notes.push_back(fmt::format("{} of {} values differ", verdict.differences.size(),
                                        verdict.differences.size() + verdict.checked));
  }
  verdict.report.judged_a_file = true;
  invocation.finish(verdict.report, verdict.notes);
  return std::array{kDone, kWrongValue, kUndecided}.at(static_cast<std::size_t>(verdict.kind));
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "check",
      "Check every value of a b-file, a table or a certificate, nimbit's or anyone's",
      arguments->common.after(
          arguments->game.before(
              {{"FILE", "", "Terms, a table or a certificate, gzipped or not; - for standard input",
                &arguments->file, true},
               {"--as", "ANUMBER", "The sequence, if the file's name or comments do not say",
                &arguments->as},
               {"--form-only", "", "Check only that it has the form of a b-file",
                &arguments->form_only},
               {"--all", "", "List every difference, not only the first", &arguments->all},
               {"--partial", "", "The file may start late", &arguments->partial},
               {"--grundy", "", "It holds Grundy values, not outcomes", &arguments->grundy},
               {"--size", "SIZE", "The table's size, where the file does not show it",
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
