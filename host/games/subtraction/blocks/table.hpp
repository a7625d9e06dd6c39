// The table of a finite subtraction game by equal blocks: its cells, its totals and its picture.
// Each is verified as the options say. With `cross`, a second tree has leaves of another size, so
// that its blocks have other edges.
#pragma once

#include "host/cells/picture.hpp"
#include "host/games/rules/move_set.hpp"
#include "host/games/subtraction/blocks/regions.hpp"
#include "host/run/options.hpp"

namespace nimbit::blocks {

// Whether the game is of a kind that blocks can serve.
inline bool serve(const MoveSet& game) {
  return game.finite() && game.dimensions <= kMostHeaps && game.moves.size() <= kMostMoves;
}

inline constexpr const char* kStreamState = "blocks";

// These let tests plant a fault between the work and its checks.
struct Intercepts {
  std::function<void(Tree::Parts&)> tree{};
  std::function<void(Histogram&)> histogram{};
  std::function<void(double&)> mean{};  // of all cells of a picture
};

// About how long Table::stream(), or Table::count(), takes on one core once the blocks are grown.
double seconds_to_read(const Selection& cells, bool only_counted);

// Whatever takes a deadline throws Undecided at a limit. Every selection must lie in the box.
class Table {
 public:
  // Computes nothing yet. Throws Undecided if the moves do not suit a leaf.
  Table(const MoveSet& game, const LongPoint& box, Play play, RunOptions options,
        Intercepts intercepts = {});

  // Must succeed before the table is read. After a failure, the next call resumes the work.
  void grow(const Deadline& deadline, double most_bytes = usual_bytes());

  [[nodiscard]] const FiniteRules& rules() const { return tree_.rules(); }
  [[nodiscard]] const Report& report() const { return report_; }

  [[nodiscard]] Value value(const LongPoint& position) const;
  [[nodiscard]] Histogram count(const Selection& cells, const Deadline& deadline) const;

  // See means.hpp.
  [[nodiscard]] PixelMeans average(const Selection& cells, std::span<const float> weights,
                                   const Deadline& deadline) const;

  // `shape` describes the selection. The stream refers to this table. For as long as the stream
  // exists, the journal's checkpoints hold its next cell under the name kStreamState.
  [[nodiscard]] CellStream stream(const Selection& cells, const TableShape& shape,
                                  Journal* journal = nullptr) const;

 private:
  // `seconds` is the time for checking every value, before a sample has to do.
  [[nodiscard]] std::vector<Value> read(const Selection& cells, u64 first, u64 count,
                                        double seconds) const;

  RunOptions options_;
  Intercepts intercepts_;
  Tree tree_;
  std::optional<Tree> second_;
  Report report_;
};

}  // namespace nimbit::blocks
