// A sum of games, solved by trying every move and remembering what was found.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace nimbit::reference {

using Sum = std::vector<std::vector<std::uint64_t>>;

// Lists the options of a position. Each is a sum, because a move may split the position.
using Moves = std::function<std::vector<Sum>(const std::vector<std::uint64_t>&)>;

struct SumSolution {
  std::uint64_t value;  // 0 for a P-position

  // The first position that has a winning move is replaced by its least winning option.
  std::optional<Sum> after;
};

// Gives the values of many sums, and examines at most `most_work` positions for them all.
class SumSearch {
 public:
  // `tick` is called for each sum that is examined, and may throw.
  SumSearch(
      Moves moves, bool misere, std::uint64_t most_work, std::function<void()> tick = [] {});

  std::optional<std::uint64_t> value(const Sum& sum);  // none once the work is used up

 private:
  std::function<std::uint64_t(const Sum&)> value_;
};

// Returns none if it would have to examine more than `most_work` positions.
std::optional<SumSolution> solve_sum(const Moves& moves, const Sum& sum, bool misere,
                                     std::uint64_t most_work);

}  // namespace nimbit::reference
