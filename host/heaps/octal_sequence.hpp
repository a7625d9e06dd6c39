// The Grundy values of an octal game or Grundy's game as far as they are wanted, verified as they
// come. Once they prove a period, every later value is known.
#pragma once

#include "host/heaps/sparse_space.hpp"
#include "host/heaps/verify.hpp"
#include "host/subtraction/period.hpp"

namespace nimbit {

class OctalSequence {
 public:
  // Misere values are only for rules that split no heap.
  OctalSequence(const HeapRules& rules, const RunOptions& options, bool misere = false);

  // Plays for some hundredths of a second, and not past `end` heaps.
  void advance(u64 end);

  [[nodiscard]] bool knows(u64 heap) const { return period_ || heap < values().size(); }
  [[nodiscard]] const std::optional<Periodicity>& period() const { return period_; }

  // Of the heaps that were played.
  [[nodiscard]] std::span<const u16> values() const {
    return reference_ ? reference_values_ : fast_.values();
  }

  // For a heap that it knows.
  [[nodiscard]] u16 value(u64 heap) const;

  // Counts the heaps that were played.
  [[nodiscard]] RunReport report() const;

 private:
  void play_fast(u64 end);
  void play_reference(u64 end);
  void look_for_period();

  HeapRules rules_;
  RunReport report_;
  SparseSpace fast_;
  std::optional<SparseSpace> cross_;
  std::optional<reference::HeapTable> reference_;
  std::vector<u16> reference_values_;
  HeapCheck check_;
  u64 turn_work_;
  u64 next_look_ = 64;
  std::optional<Periodicity> period_;
};

// The least period of the Grundy values, or of the outcomes.
PeriodResult find_octal_period(const HeapRules& rules, bool grundy, const Deadline& deadline,
                               const RunOptions& options, bool misere = false);

}  // namespace nimbit
