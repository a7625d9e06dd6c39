// The Grundy values of an octal game or Grundy's game, computed on demand and verified as they
// come. Whenever the sequence has grown by a sixteenth, it is searched for a period that Guy and
// Smith's theorem proves. From then on, every later value is known without more work.
#pragma once

#include "host/games/heaps/sparse_space.hpp"
#include "host/games/heaps/verify.hpp"
#include "host/games/subtraction/period.hpp"
#include "host/run/journal.hpp"

namespace nimbit {

// The least period and preperiod, if these values of the heaps from 0 on prove them. It takes
// linear time, and needs fewer than 2^32 values. The theorem also holds for images in a misere
// quotient.
std::optional<Periodicity> proved_period(const HeapRules& rules, std::span<const u16> values);

// The least period and preperiod of the outcomes, given Grundy values that prove a period.
Periodicity period_of_outcomes(std::span<const u16> values, Periodicity of_values);

class OctalSequence {
 public:
  OctalSequence(const HeapRules& rules, const RunOptions& options, bool misere = false,
                SparseTiling tiling = {});

  // Computes more values for some hundredths of a second, but only for heaps below `end`.
  void advance(u64 end);

  [[nodiscard]] bool knows(u64 heap) const { return period_ || heap < values().size(); }
  [[nodiscard]] const std::optional<Periodicity>& period() const { return period_; }

  // The values that were computed, without the values that follow from the period.
  [[nodiscard]] std::span<const u16> values() const { return fast_.values(); }

  [[nodiscard]] u16 value(u64 heap) const;  // requires knows(heap)
  [[nodiscard]] Report report() const;

  void list(Archive& archive);  // a sequence that is restored must be new

 private:
  void assume(u16 value);
  void look_for_period();

  HeapRules rules_;
  Report report_;
  SparseSpace fast_;
  std::optional<SparseSpace> cross_;
  HeapCheck check_;
  u64 turn_work_;
  u64 next_look_ = 64;
  u64 assumed_ = 0;
  std::optional<Periodicity> period_;
};

// If the time runs out, the journal gets a checkpoint.
PeriodResult find_octal_period(const HeapRules& rules, Play play, const Deadline& deadline,
                               const RunOptions& options, Journal* journal = nullptr);

}  // namespace nimbit
