// A proved strategy, what follows from it, and the JSON file that stores both.
#pragma once

#include "host/lattice/congruence.hpp"
#include "host/lattice/strata.hpp"

namespace nimbit::lattice {

struct Certificate {
  static constexpr u64 kVersion = 1;

  Game game;
  Strategy strategy;
  std::optional<std::vector<Stratum>> strata{};
  std::optional<Quotient> quotient{};

  // Works out the strata and the quotient.
  static Certificate of(Game game, Strategy proved, const Deadline& deadline = Deadline());

  // The members of a JSON object that say what was found, without its closing brace.
  [[nodiscard]] std::string findings() const;

  [[nodiscard]] std::string json() const;
};

struct Reproved {
  Game game;
  u64 cases;
};

// Proves a stored certificate again, with no guesser. Throws Mismatch if it is false or was
// altered, a Refusal if its format is a later one, and Undecided.
Reproved check_certificate(std::string_view json, const Deadline& deadline = Deadline());

}  // namespace nimbit::lattice
