// nimbit check
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

std::string verdict_as_text(const Verdict& verdict) {
  std::string text;
  for (const Difference& difference : verdict.differences)
    text += "wrong: " + difference.text + '\n';
  // The form may have broken after some differences.
  if (!verdict.differences.empty() && verdict.text == verdict.differences[0].text) return text;
  const auto kind = static_cast<std::size_t>(verdict.kind);
  return text + std::array{"ok: ", "wrong: ", "undecided: "}.at(kind) + verdict.text + '\n';
}

ExitCode run_check(const JobArguments<Check>& arguments) {
  const GameArguments& game = arguments.game;
  Check job = arguments.job;
  if (game.rules) job.game = game.game();
  if (!game.rules && (job.grundy || game.misere || game.defeated || game.max_heap))
    throw Refusal("--grundy, --misere, --defeated and --max-heap describe a game",
                  "give it with --game");
  Invocation invocation(arguments.common, "a verdict");
  Verdict verdict = check(job, invocation.settings());
  verdict.text = spell_options(verdict.text);
  invocation.answer(verdict, verdict_as_text);
  return std::array{kDone, kWrongValue, kUndecided}.at(static_cast<std::size_t>(verdict.kind));
}

}  // namespace

Command check_command() {
  const auto arguments = std::make_shared<JobArguments<Check>>();
  return {
      "check",
      "Check every value of a b-file, a table or a certificate, nimbit's or anyone's",
      arguments->common.after(
          arguments->game.before(
              {{"FILE", "", "Terms, a table or a certificate, gzipped or not; - for standard input",
                &arguments->job.file, true},
               {"--as", "ANUMBER", "The sequence, if the file's name or comments do not say",
                &arguments->job.as},
               {"--form-only", "", "Check only that it has the form of a b-file",
                &arguments->job.form_only},
               {"--all", "", "List every difference, not only the first", &arguments->job.all},
               {"--partial", "", "The file may start late", &arguments->job.partial},
               {"--grundy", "", "It holds Grundy values, not outcomes", &arguments->job.grundy},
               {"--size", "SIZE", "The table's size, where the file does not show it",
                &arguments->job.size},
               {"--packed", "", "It is packed; needed only if the last side is 1",
                &arguments->job.packed}},
              "--game"),
          "Text by default, or json"),
      {"check b137605.txt", "check terms.csv --as A001122 --json",
       "check table.npy --game \"(2,1) (1,3)\" --grundy"},
      [arguments] { return run_check(*arguments); }};
}

}  // namespace nimbit::cli
