#include "host/games/solve/misere_sum.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/machine.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

constexpr u64 kMostSearchedCells = u64{1} << 26;
constexpr u64 kMostSums = u64{1} << 48;
constexpr u64 kSumsBetweenLooks = 1 << 10;

[[noreturn]] void give_up(std::string_view problem) {
  throw Undecided(fmt::format("a misere sum has to be searched whole, and {}", problem));
}

// A sum is a sorted list of cells, one in each slot. The sums that are at most `top` in every slot
// are numbered with the last slot as the most significant.
class SumTable {
 public:
  SumTable(std::vector<u64> top, const CellOptions& options)
      : top_(std::move(top)), options_(options), before_(top_.size()), lists_(top_.size()) {
    double entries = 0;
    for (const u64 cell : top_) entries += static_cast<double>(cell + 2);
    require_memory(8 * entries, "the search of this misere sum", "make the heaps smaller");
    for (std::size_t slot = 0; slot < top_.size(); ++slot) {
      std::vector<u64>& counts = before_[slot];
      counts.resize(top_[slot] + 2);
      for (u64 cell = 0; cell <= top_[slot]; ++cell) {
        counts[cell + 1] =
            counts[cell] + (slot == 0 ? 1 : before_[slot - 1][std::min(cell, top_[slot - 1]) + 1]);
        if (counts[cell + 1] > kMostSums) give_up("this one has over 2^48 smaller ones");
      }
    }
  }

  [[nodiscard]] u64 size() const { return before_.back().back(); }

  void fill(const Problem& problem) {
    const double seconds = static_cast<double>(size()) / tuning::kMostSumsInASecond;
    if (seconds > problem.deadline.seconds_of_work())
      give_up(fmt::format("its {} smaller sums would take {}", size(), describe_wait(seconds)));
    require_memory(static_cast<double>(size()) / 8, "the search of this misere sum",
                   "make the heaps smaller");
    is_p_.resize(size());
    problem.options.expect_work(size());
    std::vector<u64> sum(top_.size());
    for (u64 number = 1; number < size(); ++number) {
      step(sum);
      is_p_[number] = settle(sum, number);
      problem.deadline.spend(2 * lists_[0].size() + 8);
      if (number % kSumsBetweenLooks == 0) problem.options.count_work(kSumsBetweenLooks);
    }
  }

  [[nodiscard]] bool is_p() const { return is_p_.back(); }

  [[nodiscard]] bool wins(u64 cell, u64 option) const {
    const auto slot = static_cast<std::size_t>(std::ranges::lower_bound(top_, cell) - top_.begin());
    return is_p_[number_after(top_, size() - 1, slot, option)];
  }

 private:
  void step(std::vector<u64>& sum) {
    std::size_t slot = 0;
    for (; sum[slot] == top_[slot] || (slot + 1 < sum.size() && sum[slot] == sum[slot + 1]);
         ++slot) {
      sum[slot] = 0;
      lists_[slot].clear();
    }
    options_(++sum[slot], lists_[slot]);
  }

  // Numbers the sum after the cell in `slot` moves to `option` and the list is sorted again.
  [[nodiscard]] u64 number_after(const std::vector<u64>& sum, u64 number, std::size_t slot,
                                 u64 option) const {
    for (; slot > 0 && sum[slot - 1] > option; --slot) {
      number -= before_[slot][sum[slot]] - before_[slot][sum[slot - 1]];
    }
    return number - (before_[slot][sum[slot]] - before_[slot][option]);
  }

  [[nodiscard]] bool settle(const std::vector<u64>& sum, u64 number) const {
    bool has_move = false;
    for (std::size_t slot = 0; slot < sum.size(); ++slot) {
      if (slot > 0 && sum[slot] == sum[slot - 1]) continue;
      for (const u64 option : lists_[slot]) {
        if (is_p_[number_after(sum, number, slot, option)]) return false;
        has_move = true;
      }
    }
    return has_move;
  }

  std::vector<u64> top_;
  const CellOptions& options_;
  std::vector<std::vector<u64>> before_;  // [slot][c]: fillings of slots 0..slot, all below c
  std::vector<std::vector<u64>> lists_;   // the options of each cell of the current sum
  std::vector<bool> is_p_;
};

}  // namespace

std::vector<u64> search_box(const Problem& problem) {
  const auto box = box_around(problem.positions, kMostSearchedCells);
  if (!box) give_up("these positions are too large for that");
  return *box;
}

Answer solve_misere_sum(const Problem& problem, const std::vector<u64>& box,
                        const CellOptions& options) {
  std::vector<u64> cells;
  for (const Position& position : problem.positions)
    cells.push_back(cell_of(short_point(position), box));
  std::vector<u64> top = cells;
  std::ranges::sort(top);
  SumTable table(std::move(top), options);
  table.fill(problem);
  return with_move(problem, table.is_p(), [&](std::size_t i) -> std::optional<Sum> {
    std::vector<u64> list;
    options(cells[i], list);
    for (const u64 option : list) {
      const Point point = position_of(option, box);
      if (table.wins(cells[i], option))
        return Sum{Position(point.data(), point.data() + box.size())};
    }
    return std::nullopt;
  });
}

}  // namespace nimbit::solver
