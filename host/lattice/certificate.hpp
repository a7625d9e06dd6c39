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

  static Certificate of(Game game, Strategy proved, const Deadline& deadline = Deadline());

  [[nodiscard]] std::string json() const;
};

struct Reproved {
  Game game;
  u64 cases;
  bool grundy = false;  // the file describes Grundy values, not only outcomes
};

// Proves a certificate of any method again, without any guessing. Throws Mismatch if it is false or
// was altered, a Refusal if its format is newer than this program's, and Undecided if the proof
// stalls.
Reproved check_certificate(std::string_view json, const Deadline& deadline = Deadline());

}  // namespace nimbit::lattice
