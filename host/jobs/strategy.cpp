#include <fmt/ranges.h>

#include "host/games/solve/findings.hpp"
#include "host/include/nimbit/solve.hpp"
#include "host/jobs/call.hpp"
#include "host/run/backend.hpp"

namespace nimbit {
namespace {

std::string as_set(const std::vector<Vec>& vectors) {
  std::vector<std::string> names;
  names.reserve(vectors.size());
  for (const Vec& x : vectors) names.push_back(nimbit::describe(x));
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
      text += fmt::format("piece {} + {}*y", nimbit::describe(residue),
                          nimbit::describe(pieces.periods));
      for (const auto& side : sides)
        text += fmt::format("{} {}", &side == sides.data() ? " for" : ",", as_inequality(side));
      text += '\n';
    }
    advance(residue, pieces.periods);
  }
  return text;
}

std::string as_text(const std::vector<lattice::Stratum>& strata, const Strategy& strategy) {
  std::string text =
      fmt::format("generating_function {}\n", strategy.generating_function.value_or(""));
  for (const lattice::Stratum& stratum : strata)
    text += fmt::format("stratum {} + N{}\n", as_set(stratum.offsets), as_set(stratum.generators));
  return text;
}

std::string as_pair(const Sector::Vector& x) { return fmt::format("({},{})", x[0], x[1]); }

std::string as_slope(const Sector::Vector& ray) {
  if (ray[0] == 0) return "infinity";
  return ray[0] == 1 ? std::to_string(ray[1]) : fmt::format("{}/{}", ray[1], ray[0]);
}

std::string as_table(const std::vector<Sector>& sectors) {
  constexpr std::size_t kColumns = 5;
  std::vector<std::array<std::string, kColumns>> rows{
      {"from", "to", "slopes y/x", "lattice", "density"}};
  for (const auto& [from, to, basis, density] : sectors) {
    rows.push_back({as_pair(from), as_pair(to), as_slope(from) + " to " + as_slope(to),
                    as_pair(basis[0]) + ' ' + as_pair(basis[1]), density});
  }
  std::array<std::size_t, kColumns> widths{};
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < kColumns; ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t i = 0; i + 1 < kColumns; ++i)
      text += fmt::format("{:{}}  ", row[i], widths[i]);
    text += row.back() + '\n';
  }
  return text;
}

std::string as_text(const lattice::Certificate& found, const Strategy& strategy) {
  std::string text = fmt::format("proved for all positions of {}\nmethod {}\n",
                                 describe(found.game), strategy.method);
  if (found.quotient) {
    text += fmt::format("quotient_order {}\np_classes {}\n", found.quotient->order,
                        found.quotient->p_classes);
  }
  if (strategy.proof->scope != Strategy::Scope::kFull)
    return strategy.sectors.empty() ? text : text + as_table(strategy.sectors);
  return text + (found.strata ? as_text(*found.strata, strategy)
                              : as_text(std::get<lattice::Pieces>(found.strategy)));
}

std::string as_text(const lattice::SectorCertificate& found, const Strategy& strategy) {
  return fmt::format("proved for {}all positions of {}\nmethod {}\n{}{}",
                     found.game.play.grundy ? "the Grundy values of " : "", describe(found.game),
                     strategy.method, as_table(strategy.sectors),
                     found.strata ? as_text(*found.strata, strategy) : "");
}

Strategy strategy_of(const std::shared_ptr<const lattice::Findings>& findings) {
  Strategy strategy{.method = findings->method(), .proof = findings, .sectors = findings->sectors};
  const auto add_strata = [&](const auto& found) {
    if (found.strata && findings->scope == Strategy::Scope::kFull)
      strategy.generating_function = generating_function(*found.strata);
  };
  std::visit(add_strata, findings->proved);
  if (const auto quotient = findings->quotient()) {
    strategy.quotient_order = quotient->order;
    strategy.p_classes = quotient->p_classes;
  }
  return strategy;
}

const lattice::Findings& proof_of(const Strategy& strategy) {
  if (!strategy.proof) throw Refusal("this strategy did not come from prove_strategy()");
  return *strategy.proof;
}

}  // namespace

Strategy prove_strategy(const Game& game, Strategy::Scope scope, double budget_seconds,
                        const Settings& settings) {
  return make_call(settings, "positions", [&](Call& call) {
    const Deadline deadline = call.deadline(budget_seconds);
    const AnyGame given = call.parse(game);
    const FiniteRules board = given.as_lattice(scope == Strategy::Scope::kGrundy);
    const Report report = host_report(call.options(), "a proof runs on the host");
    const auto found = std::make_shared<const lattice::Findings>(
        lattice::investigate(board, scope, deadline, call.options()));
    Strategy strategy = strategy_of(found);
    strategy.report = report;
    strategy.report.remark += fmt::format(
        "; it took {} cases, and the reference tried {} positions", found->cases, found->verified);
    std::vector<std::string> notes = strategy.quotient_order ? given.notes_on_sums() : given.notes;
    notes.insert(notes.end(), found->notes.begin(), found->notes.end());
    return call.complete(std::move(strategy), notes);
  });
}

std::string to_string(const Strategy& strategy) {
  return std::visit([&](const auto& found) { return as_text(found, strategy); },
                    proof_of(strategy).proved);
}

std::string to_json(const Strategy& strategy) { return proof_of(strategy).json(); }

std::string certificate_of(const Strategy& strategy) {
  return std::visit([](const auto& found) { return found.json(); }, proof_of(strategy).proved);
}

}  // namespace nimbit
