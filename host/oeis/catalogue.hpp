// The OEIS sequences that nimbit can write. They are the lines of catalogue.tsv, each with a *job*:
// a command that prints its first terms. For a b-file, that job is run as far as the terms need.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

struct Sequence {
  std::string_view name;
  u64 offset;
  std::string_view job;   // with {n} in it, it is run once for each index n
  std::string_view part;  // of the job's output, such as a key of its summary; may be empty
  std::string_view description;

  // The words of the job, with `index` in the place of {n}.
  [[nodiscard]] std::vector<std::string> words(u64 index = 0) const;

  // The job as a shell would take it.
  [[nodiscard]] std::string command() const;
};

std::span<const Sequence> catalogue();

// All three take "A137605", "a137605", "b137605" or "137605". For anything else they give an empty
// string, null and a Refusal.
std::string a_number_of(std::string_view name);
const Sequence* look_up(std::string_view name);
const Sequence& find_sequence(std::string_view name);

}  // namespace nimbit
