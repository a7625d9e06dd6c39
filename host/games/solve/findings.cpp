#include "host/games/solve/findings.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "host/base/overloaded.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/sectors/list.hpp"
#include "host/games/sectors/search.hpp"
#include "host/games/sectors/strata.hpp"

namespace nimbit::lattice {
namespace {

// The parts of the budget by which a search has to end, if there is another way to an answer.
constexpr double kShareOfSectors = 0.5;
constexpr double kShareOfLastSearch = 0.95;

// Blocks are slow where a move takes more beans than this, and a plain table may not be. So the
// other methods get a short turn first.
constexpr i64 kLongMove = 64;
constexpr double kShortTurnSeconds = 1;
constexpr double kShareOfShortTurn = 0.1;

std::string no_sectors(const std::string& excuse) {
  return fmt::format("no sectors were proved ({})", excuse);
}

// False if the sectors rule out a periodic strategy of a size that can be stored. Such a strategy
// has one sector, and its periods along the axes are periods of the pattern and of both strips.
bool may_be_periodic(const sectors::Description& description) {
  if (description.patterns.size() != 1) return false;
  const sectors::Lattice& pattern = description.patterns.front().lattice;
  const Vec periods{
      std::lcm(description.strips.front().repeat, pattern.least_multiple(sectors::kXAxis)),
      std::lcm(description.strips.back().repeat, pattern.least_multiple(sectors::kYAxis))};
  return volume(periods) <= kMostFoldedCells;
}

// Keeps the method of `findings`.
Findings with_sectors_of(Findings findings, const Findings& by_sectors) {
  findings.sectors = by_sectors.sectors;
  findings.cases += by_sectors.cases;
  findings.verified += by_sectors.verified;
  return findings;
}

class Investigation {
 public:
  Investigation(const FiniteRules& game, Scope scope, const Deadline& deadline,
                const RunOptions& options)
      : game_(game), scope_(scope), deadline_(deadline), options_(options) {}

  Findings run() {
    const bool grundy = scope_ == Scope::kGrundy;
    if (const auto obstacle = sectors::obstacle(game_)) return without_sectors(*obstacle);
    if (!grundy && sectors::depth_of(game_) > kLongMove) {
      const double seconds = lesser(kShortTurnSeconds, kShareOfShortTurn * deadline_.seconds());
      Search search = find_strategy(game_, options_.deadline(seconds));
      if (search.proved) return with_strategy(std::move(search));
    }
    const sectors::Search found =
        sectors::find_sectors(game_, deadline_.with_share(grundy ? 1 : kShareOfSectors));
    if (found.proved) return with_sectors(found);
    const std::string excuse = no_sectors(found.excuse);
    if (grundy) throw Undecided(excuse);
    Search search = find_strategy(game_, deadline_);
    if (!search.proved) throw Undecided(fmt::format("{}, and {}", excuse, search.excuse()));
    return with_strategy(std::move(search));
  }

 private:
  [[nodiscard]] Findings of_strategy(Search search) const {
    const u64 verified = verify_strategy(game_, *search.proved, options_);
    return {.scope = scope_,
            .proved = Certificate::of(game_, *std::move(search.proved), options_.deadline()),
            .cases = search.cases,
            .verified = verified};
  }

  [[nodiscard]] Findings of_sectors(const sectors::Search& found) const {
    const u64 verified = sectors::verify_sectors(game_, *found.proved, options_);
    SectorCertificate certificate{game_, *found.proved};
    return {scope_, std::move(certificate), list_sectors(*found.proved), found.cases, verified};
  }

  void add_strata(Findings& by_sectors) const {
    auto& certificate = std::get<SectorCertificate>(by_sectors.proved);
    certificate.strata = sectors::stratify(game_, certificate.description, options_.deadline());
    if (!certificate.strata)
      by_sectors.notes.emplace_back("the generating function and the strata are too large to list");
  }

  [[nodiscard]] Findings without_sectors(const std::string& obstacle) const {
    if (scope_ == Scope::kGrundy) {
      throw Refusal(
          "`grundy` needs the sectors of a subtraction game of two heaps, and here " + obstacle,
          game_.dimensions == 1 ? "period gives the Grundy values of one heap"
                                : "drop it, or ask solve for the value of a position");
    }
    Search search = find_strategy(game_, deadline_);
    if (!search.proved) throw Undecided(search.excuse());
    Findings findings = of_strategy(std::move(search));
    if (scope_ == Scope::kSummary)
      findings.notes.push_back("sectors are not looked for in this game, as " + obstacle);
    return findings;
  }

  // The sectors are made ready first, since the other search may use up the budget.
  [[nodiscard]] Findings with_sectors(const sectors::Search& found) const {
    Findings by_sectors = of_sectors(found);
    if (scope_ != Scope::kFull) return by_sectors;
    add_strata(by_sectors);
    if (!may_be_periodic(*found.proved)) return by_sectors;
    Search search =
        find_strategy(game_, deadline_.with_share(kShareOfLastSearch), Forms::kWithQuotient);
    if (!search.proved) {
      if (search.out_of_time) {
        by_sectors.notes.emplace_back(
            "the search for the quotient ran out of time; `summary` does not wait for it");
      }
      return by_sectors;
    }
    return with_sectors_of(of_strategy(std::move(search)), by_sectors);
  }

  // The sectors are read from the strategy, and failing in that does not cost the answer.
  [[nodiscard]] Findings with_strategy(Search search) const {
    Findings findings = of_strategy(std::move(search));
    const Strategy& strategy = std::get<Certificate>(findings.proved).strategy;
    const auto* folding = std::get_if<Folding>(&strategy);
    if (folding == nullptr || scope_ == Scope::kSummary) {
      const sectors::Search found =
          sectors::sectors_of(game_, strategy, deadline_.with_share(kShareOfLastSearch));
      if (found.proved) {
        Findings by_sectors = of_sectors(found);
        return scope_ == Scope::kSummary ? by_sectors
                                         : with_sectors_of(std::move(findings), by_sectors);
      }
      if (folding == nullptr) findings.notes.push_back(no_sectors(found.excuse));
    }
    if (folding != nullptr)
      findings.sectors = {sectors::only_sector(*folding, options_.deadline())};
    return findings;
  }

  const FiniteRules& game_;
  Scope scope_;
  const Deadline& deadline_;
  const RunOptions& options_;
};

}  // namespace

const char* Findings::method() const {
  return std::visit(Overloaded{[](const Certificate& found) { return method_name(found.strategy); },
                               [](const SectorCertificate&) { return SectorCertificate::kMethod; }},
                    proved);
}

std::optional<Quotient> Findings::quotient() const {
  return std::visit(Overloaded{[](const Certificate& found) { return found.quotient; },
                               [](const SectorCertificate&) { return std::optional<Quotient>(); }},
                    proved);
}

std::string Findings::json() const {
  nlohmann::json object{{"proved", true}, {"method", method()}};
  if (scope == Scope::kFull) {
    object = std::visit([](const auto& found) { return write_findings(found); }, proved);
  } else if (sectors.empty()) {
    const nlohmann::json all = write_consequences(std::nullopt, quotient());
    for (const char* key : {"quotient_order", "p_classes"}) object[key] = all.at(key);
  }
  if (!sectors.empty()) object["sectors"] = write_sectors(sectors);
  return object.dump();
}

Findings investigate(const FiniteRules& game, Scope scope, const Deadline& deadline,
                     const RunOptions& options) {
  return Investigation(game, scope, deadline, options).run();
}

}  // namespace nimbit::lattice
