// All that the command `strategy` finds out about a game, and the certificate that stores it.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/games/certificate/reproved.hpp"
#include "host/games/lattice/congruence.hpp"
#include "host/games/lattice/strata.hpp"
#include "host/games/periodicity/table.hpp"
#include "host/games/sectors/search.hpp"

namespace nimbit::lattice {

using Scope = nimbit::Strategy::Scope;

struct Findings {
  FiniteRules game;
  std::variant<Strategy, sectors::Description> proved;
  Scope scope = Scope::kFull;
  std::optional<std::vector<Stratum>> strata{};  // none if they are not wanted, or too large
  std::optional<Quotient> quotient{};
  std::vector<Sector> sectors{};     // proved too, if the method is another
  u64 cases = 0;                     // how many the proofs examined
  u64 verified = 0;                  // positions that the reference tried
  std::vector<std::string> notes{};  // on what is missing, and why

  std::optional<periodic::Table> periodic_moves{};  // if set, `game` lists no moves

  // Adds what follows from the proof. The strata of sectors are found only for the full scope.
  void add_consequences(const Deadline& deadline);

  [[nodiscard]] const char* method() const;
  [[nodiscard]] std::string subject() const;  // "all positions of (1,1)"
  [[nodiscard]] std::string json() const;     // one object, with the keys that the scope asks for
  [[nodiscard]] std::string certificate() const;
};

// Throws Undecided if nothing is proved, and a Refusal for Grundy values that it has no method for.
Findings investigate(const FiniteRules& game, Scope scope, const Deadline& deadline,
                     const RunOptions& options);

// Finds the strategy of an eventually periodic set of moves on one heap.
Findings investigate(const periodic::Table& moves, bool misere, Scope scope,
                     const Deadline& deadline);

// Proves a parsed certificate of the method squarefree, periodic, polyhedral or sectors again.
Reproved check_strategy(const nlohmann::json& file, const Deadline& deadline);

}  // namespace nimbit::lattice
