// Compares what the misere methods found with the reference, which plays out small sums.
#pragma once

#include "host/games/heaps/rules.hpp"
#include "host/games/misere/genus.hpp"
#include "host/games/misere/quotient.hpp"
#include "host/reference/sums.hpp"
#include "host/run/options.hpp"

namespace nimbit::misere {

// A position of the reference is one heap. With a second entry, it is a Nim heap instead.
reference::Moves reference_moves(const HeapRules& rules);

// Both throw Mismatch. This one returns how many sums it compared: all up to some number of beans.
u64 verify_quotient(const QuotientSearch& search, const RunOptions& options);

// Checks single heaps in ascending order, for a moment, or without end if options.checks_all().
class GenusCheck {
 public:
  GenusCheck(const HeapRules& rules, const RunOptions& options);

  void check(u64 heap, const Genus& genus, bool with_twos);
  void check_outcome(u64 heap, bool is_p);

  [[nodiscard]] bool is_over() const { return is_over_; }
  [[nodiscard]] u64 verified() const { return verified_; }

 private:
  std::optional<u64> value_of(const reference::Sum& sum);

  reference::SumSearch search_;
  bool is_over_;
  u64 verified_ = 0;
};

}  // namespace nimbit::misere
