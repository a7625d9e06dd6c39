#include <fmt/ranges.h>

#include "host/games/strategy/findings.hpp"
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

const lattice::Findings& proof_of(const Strategy& strategy) {
  if (!strategy.proof) throw Refusal("this strategy did not come from prove_strategy()");
  return *strategy.proof;
}

}  // namespace

Strategy prove_strategy(const Game& game, Strategy::Scope scope, double budget_seconds,
                        const Settings& settings) {
  return make_search(settings, budget_seconds, [=](Call& call, const Deadline& deadline) {
    const AnyGame given = call.parse(game);
    const FiniteRules rules = given.as_lattice(scope == Strategy::Scope::kGrundy);
    Strategy strategy{.method = {},
                      .report = host_report(call.options(), "a proof runs on the host")};
    const auto found = strategy.proof = std::make_shared<const lattice::Findings>(
        lattice::investigate(rules, scope, deadline, call.options()));
    strategy.method = found->method();
    strategy.sectors = found->sectors;
    if (found->strata && scope == Strategy::Scope::kFull)
      strategy.generating_function = generating_function(*found->strata);
    if (found->quotient) {
      strategy.quotient_order = found->quotient->order;
      strategy.p_classes = found->quotient->p_classes;
    }
    strategy.report.remark += fmt::format(
        "; it took {} cases, and the reference tried {} positions", found->cases, found->verified);
    std::vector<std::string> notes = strategy.quotient_order ? given.notes_on_sums() : given.notes;
    notes.insert(notes.end(), found->notes.begin(), found->notes.end());
    return call.complete(std::move(strategy), notes);
  });
}

std::string to_string(const Strategy& strategy) {
  const lattice::Findings& found = proof_of(strategy);
  std::string text = fmt::format("proved for {}\nmethod {}\n", found.subject(), found.method());
  if (const auto& quotient = found.quotient)
    text += fmt::format("quotient_order {}\np_classes {}\n", quotient->order, quotient->p_classes);
  const auto* form = std::get_if<lattice::Strategy>(&found.proved);
  const bool is_full = found.scope == Strategy::Scope::kFull;
  if (!found.sectors.empty() && (form == nullptr || !is_full)) text += as_table(found.sectors);
  if (!is_full) return text;
  if (!found.strata)
    return form != nullptr ? text + as_text(std::get<lattice::Pieces>(*form)) : text;
  text += fmt::format("generating_function {}\n", strategy.generating_function.value_or(""));
  for (const lattice::Stratum& stratum : *found.strata)
    text += fmt::format("stratum {} + N{}\n", as_set(stratum.offsets), as_set(stratum.generators));
  return text;
}

std::string to_json(const Strategy& strategy) { return proof_of(strategy).json(); }

std::string certificate_of(const Strategy& strategy) { return proof_of(strategy).certificate(); }

}  // namespace nimbit
