#include "host/games/lattice/search.hpp"

#include <fmt/ranges.h>

#include <random>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/games/lattice/guess.hpp"
#include "host/games/lattice/proof.hpp"
#include "host/games/rules/claims.hpp"

namespace nimbit::lattice {
namespace {

constexpr double kMostTableCells = 1 << 27;
constexpr double kPeriodsOnlyCells = 1 << 14;  // up to here, only periods are looked for
constexpr i64 kFirstPlaneSide = 96;  // of the tables in which pieces of two heaps are looked for

Vec first_sizes(const FiniteRules& game, i64 least) {
  Vec sizes = game.past_defeated();
  for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
    i64 longest = 0;
    for (const Vec& rule : game.moves) longest = std::max(longest, rule[axis]);
    sizes[axis] = std::max(least, sizes[axis] + 2 * longest + 2);
  }
  return sizes;
}

// Each table has a few times the cells of the one before.
void enlarge(const FiniteRules& game, i64& size) {
  size += std::max<i64>(2, size / static_cast<i64>(game.dimensions));
}

class Searcher {
 public:
  Searcher(const FiniteRules& game, Forms forms, const Deadline& deadline, Search& search)
      : game_(game), forms_(forms), deadline_(deadline), search_(search) {}

  void run() {
    if (game_.is_squarefree()) {
      if (!game_.play.misere && game_.defeated.empty()) {
        const bool is_proved = accept(guess_nim_values(game_));
        NIMBIT_ASSERT(is_proved);
        return;
      }
      if (auto folding = guess_heap_folding(game_, deadline_); folding && accept(*folding)) return;
    }
    if (!by_periods() && game_.dimensions > 1) by_pieces();
  }

 private:
  bool accept(Strategy strategy) {
    Proof proof = prove(game_, strategy, deadline_);
    failure_ = std::move(proof.failure);
    if (failure_) return false;
    search_.proved = std::move(strategy);
    search_.cases = proof.cases;
    return true;
  }

  std::optional<Outcomes> fill(const Vec& sizes) {
    if (volume(sizes) > kMostTableCells) return std::nullopt;
    // Leave memory for guessing, which needs 12 bytes for each slice across the longest axis.
    const double room = usable_memory() / 2 - 12 * static_cast<double>(std::ranges::max(sizes));
    auto table = fill_outcomes(game_, sizes, room, deadline_);
    if (table) search_.table = sizes;
    return table;
  }

  bool by_periods() {
    // Above five dimensions no table is wide enough to show pieces.
    const bool only_way = game_.dimensions == 1 || game_.dimensions > 5;
    for (Vec sizes = first_sizes(game_, 5); only_way || volume(sizes) <= kPeriodsOnlyCells;) {
      const auto table = fill(sizes);
      if (!table) break;
      const FoldingGuess guess = guess_folding(game_, *table);
      if (guess.folding && accept(*guess.folding)) return true;
      for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
        if (guess.unsettled.empty() || std::ranges::count(guess.unsettled, axis) > 0) {
          enlarge(game_, sizes[axis]);
        }
      }
    }
    return false;
  }

  void by_pieces() {
    for (Vec sizes = first_sizes(game_, game_.dimensions == 2 ? kFirstPlaneSide : 8);;) {
      const auto table = fill(sizes);
      if (!table) return;
      if (auto guess = guess_folding(game_, *table); guess.folding && accept(*guess.folding))
        return;
      std::optional<LongPoint> first_failure;
      const std::vector<Layout> layouts =
          forms_ == Forms::kAll ? guess_layouts(*table, deadline_) : std::vector<Layout>();
      for (const Layout& layout : layouts) {
        const auto pieces = fit_pieces(*table, layout, deadline_);
        if (pieces && accept(*pieces)) return;
        if (pieces && !first_failure) first_failure = failure_;
      }
      // Above three dimensions, grow only the sides whose far half holds the failure, if any does.
      for (std::size_t axis = 0; first_failure && sizes.size() > 3 && axis < sizes.size(); ++axis) {
        if (2 * (*first_failure)[axis] >= sizes[axis]) sizes[axis] += sizes[axis] / 2;
      }
      if (sizes != table->sizes) continue;
      for (i64& size : sizes) enlarge(game_, size);
    }
  }

  const FiniteRules& game_;
  Forms forms_;
  const Deadline& deadline_;
  Search& search_;
  std::optional<LongPoint> failure_;
};

}  // namespace

u64 verify_strategy(const FiniteRules& game, const Strategy& strategy, const RunOptions& options) {
  if (options.verify == Verify::kOff) return 0;
  std::mt19937_64 random(options.seed);
  const auto draw = [&](u64 sample) {
    Vec x(game.dimensions);
    for (i64& entry : x)
      entry = static_cast<i64>(random() % (u64{2} << random() % (1 + sample % 40)));
    return x;
  };
  const auto claim = [&](const Vec& x) {
    return as_value(p_if(is_p_position(strategy, widen(x))));
  };
  return compare_with_options(game, draw, claim, "the strategy", options);
}

Search find_strategy(const FiniteRules& game, const Deadline& deadline, Forms forms) {
  Search search;
  try {
    Searcher(game, forms, deadline, search).run();
  } catch (const Undecided&) {
    search.is_cut_short = true;
  }
  search.reason = fmt::format(
      "no strategy was proved{}; {}",
      search.table.empty() ? ""
                           : fmt::format(" from tables up to {}", fmt::join(search.table, "x")),
      search.is_cut_short ? "there may be none, or `budget` may be too short"
                          : "the next table would be too big");
  return search;
}

}  // namespace nimbit::lattice
