// Computes the outcomes or Grundy values of a game whose options may lie anywhere: later in the box
// of its table, or outside it. A *sweep* takes the box a column at a time, in an order in which
// the options of most positions are known already. Any other position gets a memoised depth-first
// search. The time is that of looking at each option once in a sweep, and twice in a search.
#pragma once

#include <variant>

#include "host/base/outcome.hpp"
#include "host/games/general/shifts.hpp"

namespace nimbit::general {

// A lattice game has to have its weights, which show that play ends.
using Rules = std::variant<FiniteRules, PositionRule>;

class Evaluator {
 public:
  // Is told now and then which share of a fill is done. The evaluator can then be saved.
  using Pause = std::function<void(double share)>;

  // The caller must have checked that the layout's array fits in memory. A rule that adds values
  // needs Grundy values in normal play.
  Evaluator(const Rules& rules, Play play, const Layout& layout);
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  // Computes each position of `box`, which lies in the box of the layout, and is that box for a
  // rule. It throws BadRule, as do the next three.
  void fill(
      const Vec& box, const Deadline& deadline, const Pause& pause = [](double) {});

  // A defeated position has the cell 0, which among outcomes means N.
  u32 table_cell(const Vec& x, const Deadline& deadline = Deadline());
  Outcome outcome(const Vec& x, const Deadline& deadline);

  // Visits each option of x whose table cell is `cell`. The option comes as a sum of positions, in
  // the form of Store::find_position(). The game has to be a rule, and x has to be known.
  void for_each_option(const Vec& x, u64 cell, const std::function<void(std::vector<Vec>)>& visit);

  // The table cell, if it has been computed already. A defeated position has none.
  [[nodiscard]] std::optional<u32> known(const Vec& x) const;

  [[nodiscard]] const Store& store() const { return store_; }
  [[nodiscard]] Play play() const { return play_; }
  [[nodiscard]] u64 count_known() const { return known_; }
  [[nodiscard]] u64 options_seen() const { return options_seen_; }

  // Saves the positions that are known, or restores them into a new evaluator.
  void list(Archive& archive) { store_.list(archive, known_); }

 private:
  bool sweep_levels(const Vec& box, const Deadline& deadline, const Pause& pause);
  std::size_t sweep(const Column& column, bool searches, const Deadline& deadline);
  [[nodiscard]] bool suits_bits() const;
  template <class Options>
  std::size_t settle_in_bits(const Column& column, std::size_t first, bool searches,
                             Options options);
  bool settle(u64 key, const OptionKeys& keys, std::size_t i);
  void list_options(u64 key, const Deadline& deadline);
  void search(u64 root, const Deadline& deadline);
  void require_progress() const;

  Store store_;
  std::unique_ptr<OptionLister> lister_;
  Play play_;
  Vec weights_;                   // of a lattice game, and empty for a rule
  std::optional<Shifts> shifts_;  // of a lattice game
  std::size_t written_;           // the number of moves, or of a rule's written options
  bool stops_at_a_win_;           // a move to a P-position spares the other options
  u64 known_ = 0;
  u64 known_below_ = 0;  // a rule's sweep has settled the array up to this key
  u64 options_seen_ = 0;

  OptionKeys swept_;               // the options of a column
  Column single_;                  // the position that a search looks at
  OptionKeys searched_;            // its options
  std::vector<u64> pending_;       // the keys that a search still has to settle, the next one last
  std::vector<std::size_t> path_;  // the places in pending_ of the positions whose options follow
  std::vector<u64> seen_;          // for each table cell, the last scan of options that met it
  u64 scan_ = 0;
};

}  // namespace nimbit::general
