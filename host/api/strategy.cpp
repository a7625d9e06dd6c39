#include <fmt/ranges.h>

#include "host/api/call.hpp"
#include "host/include/nimbit/solve.hpp"
#include "host/lattice/certificate.hpp"
#include "host/lattice/search.hpp"

namespace nimbit {
namespace {

using lattice::Vec;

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

const lattice::Certificate& proof_of(const Strategy& strategy) {
  if (!strategy.proof) throw Refusal("this strategy did not come from prove_strategy()");
  return *strategy.proof;
}

}  // namespace

Strategy prove_strategy(const Game& game, double budget_seconds, const Settings& settings) {
  return make_call(settings, "positions", [&](Call& call) {
    const Deadline deadline = call.deadline(budget_seconds);
    const AnyGame given = call.parse(game);
    const lattice::Game board = given.as_lattice();
    Report report = host_report(call.options(), "a proof runs on the host");
    lattice::Search search = find_strategy(board, deadline);
    if (!search.proved) throw Undecided(search.excuse());
    report.remark +=
        fmt::format("; it took {} cases, and the reference tried {} positions", search.cases,
                    verify_strategy(board, *search.proved, call.options()));
    const auto found = std::make_shared<const lattice::Certificate>(
        lattice::Certificate::of(board, *std::move(search.proved), call.options().deadline()));
    Strategy strategy{.method = method_name(found->strategy), .report = report, .proof = found};
    if (found->strata) strategy.generating_function = generating_function(*found->strata);
    if (found->quotient) {
      strategy.quotient_order = found->quotient->order;
      strategy.p_classes = found->quotient->p_classes;
    }
    return call.complete(std::move(strategy),
                         found->quotient ? given.notes_on_sums() : given.notes);
  });
}

std::string to_string(const Strategy& strategy) {
  const lattice::Certificate& found = proof_of(strategy);
  std::string text = fmt::format("proved for all positions of {}\nmethod {}\n",
                                 describe(found.game), strategy.method);
  if (found.quotient) {
    text += fmt::format("quotient_order {}\np_classes {}\n", found.quotient->order,
                        found.quotient->p_classes);
  }
  if (!found.strata) return text + as_text(std::get<lattice::Pieces>(found.strategy));
  text += fmt::format("generating_function {}\n", strategy.generating_function.value_or(""));
  for (const lattice::Stratum& stratum : *found.strata)
    text += fmt::format("stratum {} + N{}\n", as_set(stratum.offsets), as_set(stratum.generators));
  return text;
}

std::string to_json(const Strategy& strategy) { return proof_of(strategy).findings(); }

std::string certificate_of(const Strategy& strategy) { return proof_of(strategy).json(); }

}  // namespace nimbit
