#include "host/check/check.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "host/games/rules/notation.hpp"
#include "host/jobs/call.hpp"
#include "host/oeis/catalogue.hpp"

namespace nimbit {
namespace {

// The reference shares no code with what may have written the file, so it is the one to judge,
// where it takes no more than seconds.
TableMaker maker_of(const AnyGame& game, bool grundy, const RunOptions& options) {
  constexpr double kMostOptionsByReference = 5e8;
  return {game.dimensions(), [game, grundy, &options](const std::vector<u64>& sizes) {
            TableOptions how{options};
            if (options.backend == Backend::kAuto &&
                game.reference_effort(sizes) * static_cast<double>(count_cells(sizes)) <=
                    kMostOptionsByReference)
              how.run.backend = Backend::kReference;
            return game.table(sizes, grundy, how);
          }};
}

Claim claim_of(const Check& job, const Call& call) {
  if (job.game && (job.as || job.form_only))
    throw Refusal("`game` checks a table's values", "leave out `as` and `form-only`");
  if (!job.game && (job.size || job.grundy)) {
    throw Refusal(fmt::format("`{}` is that of a game's table", job.size ? "size" : "grundy"),
                  "give the game with `game`");
  }
  if (job.form_only && job.all)
    throw Refusal("`form-only` compares no values for `all` to list", "drop one of the two");
  Claim claim{.path = job.file,
              .a_number = a_number_of(job.as.value_or("")),
              .grundy = job.grundy,
              .packed = job.packed,
              .form_only = job.form_only,
              .all = job.all,
              .partial = job.partial};
  if (job.as && claim.a_number.empty())
    throw Refusal(fmt::format("`as` {} is not an A-number such as A137605", in_quotes(*job.as)));
  if (!job.game) return claim;
  const AnyGame game = call.parse(*job.game);
  claim.game = maker_of(game, job.grundy, call.options());
  claim.grundy_values = maker_of(game, true, call.options());
  if (job.size) claim.sizes = parse_box(*job.size, claim.game->dimensions);
  return claim;
}

}  // namespace

Verdict check(const Check& job, const Settings& settings) {
  return make_call(settings, "values", [&](Call& call) {
    Verdict verdict = check_file(claim_of(job, call), call.options());
    verdict.lists_all = job.all;
    verdict.report.judged_a_file = true;
    if (const std::size_t count = verdict.differences.size(); job.all && count > 0) {
      verdict.report.notes.push_back(
          fmt::format("{} of {} values differ", count, count + verdict.checked));
    }
    return call.complete(std::move(verdict));
  });
}

}  // namespace nimbit
