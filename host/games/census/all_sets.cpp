// Families of all the sets of some kind. Each numbers its possible moves, and orders its sets as
// binary numbers in which later moves are higher bits.
#include <fmt/ranges.h>

#include "host/games/census/census.hpp"
#include "host/games/census/family.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit {
namespace {

constexpr u64 kMostSets = u64{1} << 63;

[[noreturn]] void refuse_many() {
  throw Refusal("there are more than 2^63 such sets", "lower `largest`, or keep few `moves`");
}

class OneHeapSets final : public GameFamily {
 public:
  explicit OneHeapSets(const CensusJob& job)
      : first_(job.ranks.first), sets_(job.moves, job.ranks.last()) {
    count = job.ranks.count;
    ranked = job;
  }

  [[nodiscard]] MoveSet game(u64 index) const override {
    MoveSet game{1, {}};
    for (const u32 move : sets_.set(first_ + index)) game.moves.push_back({move});
    return game;
  }

  [[nodiscard]] std::string name(u64 index) const override { return sets_.name(first_ + index); }

 private:
  u64 first_;
  MoveSets sets_;
};

// The moves between n/2 and n decide such a set. The half of an even n is its own partner.
class SymmetricSets final : public GameFamily {
 public:
  SymmetricSets(Range largest, u32 moves) : first_(largest.first), moves_(moves) {
    for (u64 n = largest.first; n <= largest.last; ++n) {
      starts_.push_back(count);
      const u64 sets = count_with_largest(static_cast<u32>(n));
      if (sets > kMostSets - count) refuse_many();
      count += sets;
    }
    if (pairs() > 0)
      upper_moves_.emplace(
          pairs(),
          MoveSets::rank_past(pairs(), static_cast<u32>(std::max<u64>(largest.last / 2, pairs()))) -
              1);
  }

  [[nodiscard]] MoveSet game(u64 index) const override {
    const auto start = std::ranges::upper_bound(starts_, index) - 1;
    const u64 n = first_ + static_cast<u64>(start - starts_.begin());
    MoveSet game{1, {{n}}};
    const auto add = [&](u64 move) { game.moves.insert(game.moves.end(), {{move}, {n - move}}); };
    if (moves_ == 0) Ranking{}.for_each_move(index - *start, [&](u32 i) { add((n - 1) / 2 + i); });
    if (upper_moves_)
      upper_moves_->ranking().for_each_move(index - *start, [&](u32 i) { add(n / 2 + i); });
    if (moves_ != 0 && moves_ % 2 == 0) add(n / 2);
    game.sort_moves();
    return game;
  }

 private:
  [[nodiscard]] u32 pairs() const { return moves_ == 0 ? 0 : (moves_ - 1) / 2; }

  [[nodiscard]] u64 count_with_largest(u32 n) const {
    if (moves_ == 0) return MoveSets::rank_past(0, n / 2);
    if (moves_ % 2 == 0 && n % 2 == 1) return 0;
    mpz_class sets;
    mpz_bin_uiui(sets.get_mpz_t(), (n - 1) / 2, pairs());
    return sets > kMostSets ? kMaxU64 : sets.get_ui();
  }

  u64 first_;
  u32 moves_;
  std::vector<u64> starts_;  // of the sets with each largest move
  std::optional<MoveSets> upper_moves_;
};

// The vectors are numbered by their largest entry, and then in lexicographic order.
class VectorSets final : public GameFamily {
 public:
  explicit VectorSets(AllSets sets) {
    heaps = sets.heaps;
    mpz_class cells;
    mpz_ui_pow_ui(cells.get_mpz_t(), sets.largest.last + 1, heaps);
    if (cells > kLargestCensusMove + 1)
      throw Refusal("a census chooses from at most 65536 vectors", "lower `largest` or `heaps`");
    const std::vector<u64> box(heaps, sets.largest.last + 1);
    for (u64 cell = 1; cell < cells; ++cell) vectors_.push_back(position_of(cell, box));
    const auto largest_of = [](const Point& move) { return std::ranges::max(move); };
    std::ranges::stable_sort(vectors_, {}, largest_of);
    const auto smaller =
        std::ranges::lower_bound(vectors_, sets.largest.first, {}, largest_of) - vectors_.begin();
    const auto size = static_cast<u32>(sets.moves);
    first_ = MoveSets::rank_past(size, static_cast<u32>(smaller));
    const u64 end = MoveSets::rank_past(size, static_cast<u32>(vectors_.size()));
    if (end > kMostSets) refuse_many();
    count = end - first_;
    if (count > 0) sets_.emplace(size, end - 1);
  }

  [[nodiscard]] MoveSet game(u64 index) const override {
    MoveSet game{heaps, {}};
    sets_.value().ranking().for_each_move(first_ + index,
                                          [&](u32 i) { game.moves.push_back(vectors_[i - 1]); });
    game.sort_moves();
    return game;
  }

 private:
  std::vector<Point> vectors_;
  u64 first_ = 0;
  std::optional<MoveSets> sets_;
};

}  // namespace

std::unique_ptr<GameFamily> all_sets(AllSets sets) {
  if (sets.symmetric && sets.heaps > 1)
    throw Refusal("`symmetric` is for one heap", "leave out `heaps`");
  std::unique_ptr<GameFamily> family;
  if (sets.symmetric) {
    family = std::make_unique<SymmetricSets>(sets.largest, sets.moves);
  } else if (sets.heaps > 1) {
    family = std::make_unique<VectorSets>(sets);
  } else {
    family = std::make_unique<OneHeapSets>(plan_census(sets.largest, sets.moves, false, false));
  }
  if (family->count == 0)
    throw Refusal("there is no such set", "raise `largest`, or change `moves`");
  return family;
}

std::string GameFamily::name(u64 index) const { return name_of(game(index)); }

std::string name_of(const MoveSet& game) {
  if (!game.text.empty()) return game.text;
  std::string name;
  for (const Point& move : game.moves) {
    const std::string entries =
        fmt::to_string(fmt::join(std::span(move).first(game.dimensions), ","));
    name += game.dimensions == 1 ? entries + ',' : fmt::format("({}),", entries);
  }
  name.pop_back();
  return game.finite() ? name : name + ",...";
}

}  // namespace nimbit
