#include "host/reference/sums.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace nimbit::reference {
namespace {

struct TooLong : std::exception {};

class Search {
 public:
  Search(Moves moves, bool misere, std::uint64_t most_work)
      : moves_(std::move(moves)), misere_(misere), work_left_(most_work) {}

  std::uint64_t value(const Sum& sum) {
    std::uint64_t total = 0;
    for (const Sum& part : parts(sum)) {
      settle(part);
      total ^= known_.at(part);
    }
    return total;
  }

  // Lists the options position by position, and those of each position in ascending order.
  std::vector<Sum> options(const Sum& sum) {
    std::vector<Sum> all;
    for (auto position = sum.begin(); position != sum.end(); ++position) {
      std::vector<Sum> results = moves_(*position);
      std::ranges::sort(results);
      for (const Sum& result : results) {
        if (sum.size() > work_left_) throw TooLong();
        work_left_ -= sum.size();
        Sum& option = all.emplace_back(sum.begin(), position);
        option.insert(option.end(), result.begin(), result.end());
        option.insert(option.end(), position + 1, sum.end());
      }
    }
    return all;
  }

 private:
  // Values add up by XOR in normal play. A misere sum can only be taken whole.
  [[nodiscard]] std::vector<Sum> parts(Sum sum) const {
    std::ranges::sort(sum);
    if (misere_) return {sum};
    std::vector<Sum> singles;
    for (const auto& position : sum) singles.push_back({position});
    return singles;
  }

  // Uses its own stack, since play may last a million moves.
  void settle(const Sum& first) {
    for (std::vector<Sum> waiting{first}; !waiting.empty();) {
      const Sum sum = waiting.back();
      const std::size_t depth = waiting.size();
      if (known_.contains(sum)) {
        waiting.pop_back();
        continue;
      }
      std::set<std::uint64_t> taken;
      for (const Sum& option : options(sum)) {
        std::uint64_t total = 0;
        for (const Sum& part : parts(option)) {
          const auto found = known_.find(part);
          if (found == known_.end()) waiting.push_back(part);
          if (found != known_.end()) total ^= found->second;
        }
        taken.insert(total);
      }
      if (waiting.size() > depth) continue;
      std::uint64_t least = taken.empty() && misere_ ? 1 : 0;
      while (taken.contains(least)) ++least;
      known_[sum] = least;
    }
  }

  Moves moves_;
  bool misere_;
  std::uint64_t work_left_;
  std::map<Sum, std::uint64_t> known_;
};

}  // namespace

SumSearch::SumSearch(Moves moves, bool misere, std::uint64_t most_work,
                     std::function<void()> tick) {
  const auto ticking = [moves = std::move(moves),
                        tick = std::move(tick)](const std::vector<std::uint64_t>& position) {
    tick();
    return moves(position);
  };
  value_ = [search = Search(ticking, misere, most_work)](const Sum& sum) mutable {
    return search.value(sum);
  };
}

std::optional<std::uint64_t> SumSearch::value(const Sum& sum) {
  try {
    return value_(sum);
  } catch (const TooLong&) {
    return std::nullopt;
  }
}

std::optional<SumSolution> solve_sum(const Moves& moves, const Sum& sum, bool misere,
                                     std::uint64_t most_work) {
  try {
    Search search(moves, misere, most_work);
    const std::uint64_t value = search.value(sum);
    for (const Sum& option : search.options(sum)) {
      if (search.value(option) == 0) return SumSolution{value, option};
    }
    return SumSolution{value, std::nullopt};
  } catch (const TooLong&) {
    return std::nullopt;
  }
}

}  // namespace nimbit::reference
