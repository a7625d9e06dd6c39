// Families of all the sets of some kind. Each numbers its possible moves, and orders its sets as
// binary numbers in which later moves are higher bits.
#include <fmt/format.h>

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
  OneHeapSets(Window ranks, u32 moves) : first_(ranks.first), sets_(moves, ranks.last()) {
    count = ranks.count;
    ranked = {.ranks = ranks, .moves = moves};
    for (u64 mask = 1; mask < low_texts_.size(); ++mask) {
      LowText& low = low_texts_[mask];
      low.length = (MoveSets(0, mask).name(mask) + ',').copy(low.text.data(), low.text.size());
    }
  }

  [[nodiscard]] AnyGame game(u64 index, bool misere) const override {
    MoveSet game{1, {}};
    for (const u32 move : sets_.set(first_ + index)) game.moves.push_back({move});
    return {std::move(game), misere};
  }

  [[nodiscard]] std::string name(u64 index) const override { return sets_.name(first_ + index); }

  // Neighbouring sets differ only in their least moves, so the text of the others is made once.
  [[nodiscard]] Labeller labeller() const override {
    return [this, by_mask = sets_.ranking().moves == 0, run = Run()](u64 key, Text& text) mutable {
      const u64 rank = first_ + key - 1;
      if (!run.ranks.holds(rank)) run = run_from(rank);
      const u64 low = run.low + rank - run.ranks.first;
      char* out = text.room(kNumberWidth + run.rest.size());
      if (by_mask) {
        std::memcpy(out, low_texts_[low].text.data(), sizeof(LowText::text));
        out += low_texts_[low].length;
      } else {
        out = put(out, low, ',');
      }
      text.commit(std::ranges::copy(run.rest, out).out - 1);
    };
  }

 private:
  static constexpr u64 kLowMoves = 8;

  // The moves up to kLowMoves of a set. Here and in a Run, a comma follows each move.
  struct LowText {
    std::array<char, 2 * kLowMoves> text;
    std::size_t length;
  };

  // Consecutive sets that share the moves in `rest`.
  struct Run {
    Window ranks;
    u64 low = 0;  // the first set's least move, or among sets of any size, its mask of low moves
    std::string rest;
  };

  [[nodiscard]] Run run_from(u64 rank) const {
    if (sets_.ranking().moves == 0) {
      const u64 low = rank % low_texts_.size();
      return {.ranks = {rank, low_texts_.size() - low},
              .low = low,
              .rest = rank != low ? sets_.name(rank - low) + ',' : ""};
    }
    const std::vector<u32> moves = sets_.set(rank);
    Run run{
        .ranks = {rank, moves.size() > 1 ? moves[1] - moves[0] : 1}, .low = moves[0], .rest = ""};
    for (std::size_t i = 1; i < moves.size(); ++i) run.rest += std::to_string(moves[i]) + ',';
    return run;
  }

  u64 first_;
  MoveSets sets_;
  std::array<LowText, 1 << kLowMoves> low_texts_{};
};

std::unique_ptr<GameFamily> one_heap_sets(Range largest, u32 moves) {
  if (moves > largest.last) {
    throw Refusal(
        fmt::format("no set of {} moves has its largest at or below {}", moves, largest.last),
        "raise `largest`");
  }
  const u64 first = MoveSets::rank_past(moves, static_cast<u32>(largest.first - 1));
  const u64 end = MoveSets::rank_past(moves, static_cast<u32>(largest.last));
  if (end > kMostSets) refuse_many();
  return std::make_unique<OneHeapSets>(Window{first, end - first}, moves);
}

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

  [[nodiscard]] AnyGame game(u64 index, bool misere) const override {
    const auto start = std::ranges::upper_bound(starts_, index) - 1;
    const u64 n = first_ + static_cast<u64>(start - starts_.begin());
    MoveSet game{1, {{n}}};
    const auto add = [&](u64 move) { game.moves.insert(game.moves.end(), {{move}, {n - move}}); };
    if (moves_ == 0) Ranking{}.for_each_move(index - *start, [&](u32 i) { add((n - 1) / 2 + i); });
    if (upper_moves_)
      upper_moves_->ranking().for_each_move(index - *start, [&](u32 i) { add(n / 2 + i); });
    if (moves_ != 0 && moves_ % 2 == 0) add(n / 2);
    game.sort_moves();
    return {std::move(game), misere};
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
    has_periods = false;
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

  [[nodiscard]] AnyGame game(u64 index, bool misere) const override {
    MoveSet game{heaps, {}};
    sets_.value().ranking().for_each_move(first_ + index,
                                          [&](u32 i) { game.moves.push_back(vectors_[i - 1]); });
    game.sort_moves();
    return {std::move(game), misere};
  }

 private:
  std::vector<Point> vectors_;
  u64 first_ = 0;
  std::optional<MoveSets> sets_;
};

// The digits of a code are those of its game's index plus one.
class OctalGames final : public GameFamily {
 public:
  explicit OctalGames(u64 digits) : digits_(digits) {
    count = low_bits(3 * digits);
    has_heap_games = true;
  }

  [[nodiscard]] AnyGame game(u64 index, bool misere) const override {
    return {parse_heap_game(fmt::format("octal:0.{:0{}o}", index + 1, digits_)).value(), misere};
  }

 private:
  u64 digits_;
};

}  // namespace

std::unique_ptr<GameFamily> all_sets(AllSets sets) {
  NIMBIT_ASSERT(sets.largest.first > 0 && sets.largest.last <= kLargestCensusMove);
  NIMBIT_ASSERT(sets.moves <= kMostCensusMoves);
  if (sets.symmetric && sets.heaps > 1)
    throw Refusal("`symmetric` is for one heap", "leave out `heaps`");
  std::unique_ptr<GameFamily> family;
  if (sets.symmetric) {
    family = std::make_unique<SymmetricSets>(sets.largest, sets.moves);
  } else if (sets.heaps > 1) {
    family = std::make_unique<VectorSets>(sets);
  } else {
    family = one_heap_sets(sets.largest, static_cast<u32>(sets.moves));
  }
  if (family->count == 0)
    throw Refusal("there is no such set", "raise `largest`, or change `moves`");
  family->largest_entry = sets.largest.last;
  return family;
}

std::unique_ptr<GameFamily> all_octal_games(u64 digits) {
  NIMBIT_ASSERT(digits > 0 && digits <= kMostOctalDigits);
  return std::make_unique<OctalGames>(digits);
}

}  // namespace nimbit
