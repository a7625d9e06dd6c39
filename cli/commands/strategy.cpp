// nimbit strategy
#include <fmt/ranges.h>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/lattice/certificate.hpp"
#include "host/lattice/search.hpp"

namespace nimbit::cli {
namespace {

using lattice::Vec;

struct Arguments {
  GameArguments game;
  BudgetArgument budget;
  CommonArguments common;
};

std::string as_set(const std::vector<Vec>& vectors) {
  std::vector<std::string> names;
  names.reserve(vectors.size());
  for (const Vec& x : vectors) names.push_back(lattice::describe(x));
  return fmt::format("{{{}}}", fmt::join(names, " "));
}

// "y1 - 2*y3 >= 1"
std::string as_inequality(const lattice::HalfSpace& half) {
  std::string text;
  for (std::size_t axis = 0; axis < half.form.size(); ++axis) {
    const i64 factor = half.form[axis];
    if (factor == 0) continue;
    text += text.empty() ? (factor < 0 ? "-" : "") : (factor < 0 ? " - " : " + ");
    if (std::abs(factor) != 1) text += fmt::format("{}*", std::abs(factor));
    text += fmt::format("y{}", axis + 1);
  }
  return fmt::format("{} >= {}", text, mpz_class(-half.constant).get_str());
}

std::string as_text(const lattice::Pieces& pieces) {
  std::string text;
  Vec residue(pieces.periods.size());
  for (const i64 tree : pieces.tree_of) {
    for (const auto& sides : p_leaves(pieces.trees[static_cast<std::size_t>(tree)])) {
      text += fmt::format("piece {} + {}*y", lattice::describe(residue),
                          lattice::describe(pieces.periods));
      for (const auto& side : sides)
        text += fmt::format("{} {}", &side == sides.data() ? " for" : ",", as_inequality(side));
      text += '\n';
    }
    lattice::advance(residue, pieces.periods);
  }
  return text;
}

std::string as_text(const lattice::Certificate& found) {
  std::string text = fmt::format("proved for all positions of {}\nmethod {}\n",
                                 describe(found.game), method_name(found.strategy));
  if (found.quotient) {
    text += fmt::format("quotient_order {}\np_classes {}\n", found.quotient->order,
                        found.quotient->p_classes);
  }
  if (!found.strata) return text + as_text(std::get<lattice::Pieces>(found.strategy));
  text += fmt::format("generating_function {}\n", generating_function(*found.strata));
  for (const lattice::Stratum& stratum : *found.strata)
    text += fmt::format("stratum {} + N{}\n", as_set(stratum.offsets), as_set(stratum.generators));
  return text;
}

ExitCode run(const Arguments& arguments) {
  const Deadline deadline(arguments.budget.seconds());
  // The findings go to standard output, whether or not -o saves their certificate in a file.
  const CommonArguments& given_options = arguments.common;
  CommonArguments shown;
  for (const auto option :
       {&CommonArguments::backend, &CommonArguments::devices, &CommonArguments::threads,
        &CommonArguments::verify, &CommonArguments::quiet, &CommonArguments::format,
        &CommonArguments::json})
    shown.*option = given_options.*option;
  const bool json = shown.wants_json("a strategy");
  const bool prints_certificate = given_options.output == "-";
  if (given_options.implied_format().value_or(Format::kJson) != Format::kJson)
    throw Refusal("a certificate is JSON", "name its file .json");
  std::optional<Destination> file;
  if (!prints_certificate && (given_options.output || given_options.force))
    file.emplace(given_options, RunOptions{}, std::nullopt);
  Invocation invocation(shown, "positions");
  invocation.start_budget(
      deadline.seconds_left(), json,
      R"({"proved":false,"method":null,"generating_function":null,"quotient_order":null)");
  const AnyGame given = arguments.game.parse();
  const lattice::Game game = given.as_lattice();
  RunReport report = host_report(invocation.options(), "a proof runs on the host");
  lattice::Search search = find_strategy(game, deadline);
  if (!search.proved) return invocation.give_up(search.excuse());
  const u64 sampled = verify_strategy(game, *search.proved, invocation.options());
  report.remark += fmt::format("; it took {} cases, and the reference tried {} positions",
                               search.cases, sampled);
  const auto found = lattice::Certificate::of(game, *std::move(search.proved));
  const std::string certificate = file || prints_certificate ? found.json() : "";
  const std::string findings =
      json ? found.findings() + invocation.json_tail(report) : as_text(found);
  // The file comes first, so that it is saved even if nobody reads the findings.
  invocation.end_budget();
  if (file) {
    file->output().write(certificate);
    file->finish();
  }
  invocation.output().write(prints_certificate ? certificate : findings);
  return invocation.finish(report, found.quotient ? given.notes_on_sums() : given.notes);
}

}  // namespace

Command strategy_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"strategy",
          "Find and prove a closed form for all P-positions; -o saves its certificate",
          arguments->common.after(arguments->game.before({arguments->budget.argument()}),
                                  "Text by default, or json"),
          {"strategy \"(1,0) (0,1) (-1,1)\" --misere", "strategy kayles --max-heap 5 --misere",
           "strategy \"(1,3) (2,-1)\" -o certificate.json"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
