#include "host/lattice/findings.hpp"

#include <fmt/format.h>

#include "host/base/overloaded.hpp"
#include "host/lattice/search.hpp"
#include "host/lattice/sectors/search.hpp"
#include "host/lattice/sectors/strata.hpp"
#include "host/lattice/stored.hpp"

namespace nimbit::lattice {
namespace {

// The parts of the budget by which a search has to end, if there is another way to an answer.
constexpr double kShareOfSectors = 0.5;
constexpr double kShareOfStrategy = 0.95;

class Investigation {
 public:
  Investigation(const Game& game, Scope scope, const Deadline& deadline, const RunOptions& options)
      : game_(game), scope_(scope), deadline_(deadline), options_(options) {}

  Findings run() {
    const bool grundy = scope_ == Scope::kGrundy;
    if (const auto obstacle = sectors::obstacle(game_, grundy)) return without_sectors(*obstacle);
    rules_ = sectors::rules_of(game_, grundy);
    const sectors::Search found =
        find_sectors(rules_, deadline_.with_share(grundy ? 1 : kShareOfSectors));
    if (found.proved) return with_sectors(found);
    const std::string excuse = fmt::format("no sectors were proved ({})", found.excuse);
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
    const u64 verified = verify_sectors(rules_, *found.proved, options_);
    SectorCertificate certificate{game_, rules_.grundy, *found.proved};
    std::vector<std::string> notes;
    if (scope_ == Scope::kFull) {
      certificate.strata = stratify(rules_, *found.proved, options_.deadline());
      if (!certificate.strata)
        notes.emplace_back("the generating function and the strata are too large to list");
    }
    return {scope_, std::move(certificate), {}, found.cases, verified, std::move(notes)};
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
    if (scope_ != Scope::kFull || !may_find_strategy(game_, *found.proved)) return by_sectors;
    Search search = find_strategy(game_, deadline_.with_share(kShareOfStrategy));
    if (!search.proved) {
      if (search.out_of_time) {
        by_sectors.notes.emplace_back(
            "the other methods ran out of time; `summary` does not wait for them");
      }
      return by_sectors;
    }
    Findings findings = of_strategy(std::move(search));
    findings.sectors_beside = found.proved;
    findings.cases += by_sectors.cases;
    findings.verified += by_sectors.verified;
    return findings;
  }

  // Blocks showed no sectors, but the strategy does.
  [[nodiscard]] Findings with_strategy(Search search) const {
    const sectors::Search found = sectors_of(rules_, *search.proved, deadline_);
    if (found.proved && scope_ == Scope::kSummary) return of_sectors(found);
    Findings findings = of_strategy(std::move(search));
    if (!found.proved) {
      findings.notes.push_back(fmt::format("no sectors were proved ({})", found.excuse));
      return findings;
    }
    findings.sectors_beside = found.proved;
    findings.cases += found.cases;
    findings.verified += verify_sectors(rules_, *found.proved, options_);
    return findings;
  }

  const Game& game_;
  Scope scope_;
  const Deadline& deadline_;
  const RunOptions& options_;
  sectors::Rules rules_;
};

}  // namespace

const char* Findings::method() const {
  return std::visit(Overloaded{[](const Certificate& found) { return method_name(found.strategy); },
                               [](const SectorCertificate&) { return SectorCertificate::kMethod; }},
                    proved);
}

const sectors::Description* Findings::sectors() const {
  return std::visit(
      Overloaded{[&](const Certificate&) { return sectors_beside ? &*sectors_beside : nullptr; },
                 [](const SectorCertificate& found) { return &found.description; }},
      proved);
}

std::optional<Quotient> Findings::quotient() const {
  return std::visit(Overloaded{[](const Certificate& found) { return found.quotient; },
                               [](const SectorCertificate&) { return std::optional<Quotient>(); }},
                    proved);
}

std::string Findings::json() const {
  stored::Json object{{"proved", true}, {"method", method()}};
  if (scope == Scope::kFull) {
    object = std::visit([](const auto& found) { return stored::write_findings(found); }, proved);
  } else if (sectors() == nullptr) {
    const stored::Json all = stored::write_consequences(std::nullopt, quotient());
    for (const char* key : {"quotient_order", "p_classes"}) object[key] = all.at(key);
  }
  if (sectors() != nullptr) object["sectors"] = stored::write_sectors(*sectors());
  return object.dump();
}

Findings investigate(const Game& game, Scope scope, const Deadline& deadline,
                     const RunOptions& options) {
  return Investigation(game, scope, deadline, options).run();
}

}  // namespace nimbit::lattice
