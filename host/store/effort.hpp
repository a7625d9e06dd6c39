// The record of the work that went into a result. It is added up over resumes and shards, and the
// header of a b-file shows it.
#pragma once

#include "host/run/options.hpp"

namespace nimbit {

struct Effort {
  static constexpr std::size_t kTextLength = 45;

  u64 cpu_milliseconds = 0;
  u64 verified = 0;  // values
  u64 backends = 0;  // a bit for each Backend that did some of the work

  // False if some run or shard left no record, or only its time. The figures are then too low.
  bool is_complete = true;

  Effort& operator+=(const Effort& more);

  [[nodiscard]] std::string text() const;      // as stored files have it, in kTextLength bytes
  static Effort parse(std::string_view text);  // throws Damaged

  [[nodiscard]] std::string in_words() const;
};

}  // namespace nimbit
