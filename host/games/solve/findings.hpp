// All that the command `strategy` finds out about a game, and the choice between its methods.
//
// The sectors of a game of two heaps are looked for first, as that is quick. A periodic strategy
// also gives the quotient, so it is preferred wherever the sectors show that there may be one.
#pragma once

#include <variant>

#include "host/games/lattice/certificate.hpp"
#include "host/games/sectors/certificate.hpp"
#include "host/include/nimbit/solve.hpp"
#include "host/run/options.hpp"

namespace nimbit::lattice {

using Scope = nimbit::Strategy::Scope;

struct Findings {
  Scope scope;
  std::variant<Certificate, SectorCertificate> proved;
  std::vector<Sector> sectors{};     // proved too, if the method is another
  u64 cases = 0;                     // that the proofs examined
  u64 verified = 0;                  // positions that the reference tried
  std::vector<std::string> notes{};  // on what is missing, and why

  [[nodiscard]] const char* method() const;
  [[nodiscard]] std::optional<Quotient> quotient() const;

  // One object, with the keys that the scope asks for.
  [[nodiscard]] std::string json() const;
};

// Throws Undecided if nothing is proved, and a Refusal for Grundy values that it has no method for.
Findings investigate(const FiniteRules& game, Scope scope, const Deadline& deadline,
                     const RunOptions& options);

}  // namespace nimbit::lattice
