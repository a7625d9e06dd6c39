// The parameters of `for`, such as "a=1..30,b=a+1..30". A *combination* has a value for each of
// them. The combinations are numbered from 0, in lexicographic order.
#pragma once

#include <functional>

#include "host/base/parser.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {

class Parameters {
 public:
  Parameters() = default;

  // is_taken(name) says which names mean something else. Bad text is a Refusal, and so are ranges
  // that leave no combination. `noun` is what a combination stands for, such as "game".
  Parameters(std::string_view ranges, const std::function<bool(const std::string&)>& is_taken,
             std::string_view noun);

  [[nodiscard]] u64 count() const { return count_; }
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<Interval>& bounds() const { return bounds_; }

  [[nodiscard]] std::vector<u64> values(u64 combination) const;

  // Both take the values of the first few parameters, or of all.
  [[nodiscard]] std::optional<u64> value_of(const std::string& name,
                                            std::span<const u64> values) const;
  [[nodiscard]] std::string describe(std::span<const u64> values) const;  // "a = 1, b = 2"

  // The text of an expression or a range, with the value of each parameter in the place of its
  // name.
  [[nodiscard]] std::string substitute(std::string_view text, std::span<const u64> values) const;

 private:
  void add_runs(std::vector<u64>& values);

  std::vector<std::string> names_;
  std::vector<Entry> ranges_;
  std::vector<Interval> bounds_;

  // A *run* is the combinations that differ only in the last parameter.
  std::vector<u64> starts_;  // the number of each run's first combination
  std::vector<u64> firsts_;  // the values of those first combinations
  u64 outer_ = 0;            // the values that the parameters before the last have taken
  u64 count_ = 0;
};

}  // namespace nimbit
