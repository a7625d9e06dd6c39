// A proved strategy, what follows from it, and the JSON file that stores both.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/games/certificate/reproved.hpp"
#include "host/games/lattice/congruence.hpp"
#include "host/games/lattice/strata.hpp"

namespace nimbit::lattice {

struct Certificate {
  FiniteRules game;
  Strategy strategy;
  std::optional<std::vector<Stratum>> strata{};
  std::optional<Quotient> quotient{};

  static Certificate of(FiniteRules game, Strategy proved, const Deadline& deadline = Deadline());

  [[nodiscard]] std::string json() const;
};

// An object that says what was found.
nlohmann::json write_findings(const Certificate& certificate);

// An object with the generating function, the strata and the quotient. What is unknown is null.
nlohmann::json write_consequences(const std::optional<std::vector<Stratum>>& strata,
                                  const std::optional<Quotient>& quotient);

// The contents of a certificate are its findings and its game.
nlohmann::json with_game(nlohmann::json findings, const FiniteRules& game);
FiniteRules read_game(const nlohmann::json& game);

// What a proof of the outcomes, or with `grundy` of the Grundy values, has shown.
Reproved reproved_for(const FiniteRules& game, u64 cases);

// Proves a parsed certificate of the method squarefree, periodic or polyhedral again.
Reproved check_strategy(const nlohmann::json& file, const Deadline& deadline);

}  // namespace nimbit::lattice
