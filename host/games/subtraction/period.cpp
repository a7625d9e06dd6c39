#include "host/games/subtraction/period.hpp"

#include <fmt/format.h>

#include <bit>
#include <numeric>
#include <unordered_map>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/games/subtraction/fill/table.hpp"

namespace nimbit {
namespace {

CellBlock part_of(const CellBlock& block, u64 from, u64 count, u64 new_first) {
  CellBlock part(new_first, count, block.digits());
  part.copy(block, from, new_first, count);
  return part;
}

// Compares `count` cells of the two blocks, from the given cells on. Returns the number of cells up
// to the last that differs, which is 0 if all agree.
u64 end_of_differences(const CellBlock& one, u64 from_one, const CellBlock& other, u64 from_other,
                       u64 count) {
  for (u64 done = round_up(count, 64); done > 0;) {
    done -= 64;
    u64 differences = 0;
    for (u32 digit = 0; digit < one.digits(); ++digit)
      differences |= one.bits(digit, from_one + done) ^ other.bits(digit, from_other + done);
    differences &= low_bits(count - done);
    if (differences != 0) return done + highest_bit(differences) + 1;
  }
  return 0;
}

// The marks, with an index of their windows. A mark has one word more than a window takes.
class Marks {
 public:
  struct Recurrence {
    u64 mark;
    u64 period;
  };

  explicit Marks(u64 window) : window_(window), words_(divide_up(window, 64)) {
    for (u64 word = 0; word < words_; ++word) oldest_factor_ *= kFactor;
  }

  [[nodiscard]] u64 cells_in_each() const { return 64 * (words_ + 1); }
  [[nodiscard]] const std::vector<CellBlock>& all() const { return marks_; }

  void add(CellBlock mark) {
    for (u64 shift = 0; shift < 64; ++shift) {
      u64 hash = 0;
      for (u64 word = 0; word < words_; ++word) {
        u64 sum = 0;
        for (u32 digit = 0; digit < mark.digits(); ++digit)
          sum ^= scrambled(mark.bits(digit, mark.first() + 64 * word + shift), digit);
        hash = (hash + sum) * kFactor;
      }
      filter_[hash >> kFilterShift >> 6] |= u64{1} << (hash >> kFilterShift) % 64;
      windows_.emplace(hash, 64 * marks_.size() + shift);
    }
    marks_.push_back(std::move(mark));
  }

  // The first recurrence of a mark's first window. The piece begins with the last cells_in_each()
  // cells that were searched before, or with the last mark, and has whole words.
  std::optional<Recurrence> search(const CellBlock& piece) {
    sums_.assign(piece.count() / 64, 0);
    for (u32 digit = 0; digit < piece.digits(); ++digit) {
      const u64* const plane = piece.plane(digit);
      for (u64 word = 0, end = sums_.size(); word < end; ++word)
        sums_[word] ^= scrambled(plane[word], digit);
    }
    u64 hash = 0;
    for (u64 word = 0; word < words_; ++word) hash = (hash + sums_[word]) * kFactor;
    for (u64 word = 1; word + words_ <= sums_.size(); ++word) {
      const u64 change = sums_[word + words_ - 1] - oldest_factor_ * sums_[word - 1];
      hash = hash * kFactor + change * kFactor;
      if ((filter_[hash >> kFilterShift >> 6] >> (hash >> kFilterShift) % 64 & 1) == 0) continue;
      if (const auto found = confirm(piece, piece.first() + 64 * word, hash)) return found;
    }
    return std::nullopt;
  }

 private:
  static constexpr u64 kFactor = 0x9E37'79B9'7F4A'7C15;
  static constexpr u32 kFilterShift = 45;

  // A product carries a difference only upwards, so the high bits are also moved down.
  static u64 scrambled(u64 bits, u32 digit) {
    return std::rotl(bits ^ bits >> 29, static_cast<int>(7 * digit));
  }

  // Of the windows with the hash of the one at `cell`, takes the match with the least period.
  [[nodiscard]] std::optional<Recurrence> confirm(const CellBlock& piece, u64 cell,
                                                  u64 hash) const {
    std::optional<Recurrence> least;
    for (auto [entry, end] = windows_.equal_range(hash); entry != end; ++entry) {
      const CellBlock& mark = marks_[entry->second / 64];
      const u64 again = cell - entry->second % 64;
      if (least && least->period < again - mark.first()) continue;
      // The hash does not cover the first cells, so a difference is likeliest there.
      const auto agree = [&](u64 count) {
        return end_of_differences(mark, mark.first(), piece, again, count) == 0;
      };
      if (agree(std::min<u64>(window_, 64)) && agree(window_))
        least = {.mark = entry->second / 64, .period = again - mark.first()};
    }
    return least;
  }

  u64 window_;
  u64 words_;
  u64 oldest_factor_ = 1;  // of the word that leaves a hash
  std::vector<CellBlock> marks_;
  std::unordered_multimap<u64, u64> windows_;  // from a hash to 64 * mark + shift
  std::vector<u64> filter_ = std::vector<u64>(u64{1} << (64 - kFilterShift - 6));
  std::vector<u64> sums_;  // of the scrambled digits of each word of a piece
};

class PeriodSearch {
 public:
  PeriodSearch(TableJob table, const Deadline& deadline, RunOptions options,
               const std::function<void(CellBlock&)>& intercept)
      : table_(std::move(table)),
        window_(table_.moves.back()[0]),
        digits_(table_.play.grundy ? highest_bit(table_.moves.size()) + 1 : 1),
        deadline_(deadline),
        options_(std::move(options)),
        intercept_(intercept),
        marks_(window_),
        kept_(marks_.cells_in_each()) {}

  [[nodiscard]] u64 positions() const { return searched_; }
  [[nodiscard]] const Report& report() const { return report_; }

  // Fills one more piece, or two side by side. Returns the result once there is one. An exception
  // leaves the state as it was.
  std::optional<Periodicity> step(const std::stop_token& stop) {
    options_.stop = stop;
    if (period_ == 0) {
      search();
    } else if (late_.first() < early_.first() + period_) {
      late_ = end_of(fill_after(late_, early_.first() + period_ - late_.first()));
    } else {
      compare();
    }
    if (period_ == 0 || early_.first() < recurred_) return std::nullopt;
    return Periodicity{.period = period_, .preperiod = preperiod_};
  }

  void list(Archive& archive) {
    u64 marks = marks_.all().size();
    archive(searched_, period_, recurred_, preperiod_, marks);
    for (u64 i = 0; i < marks; ++i) {
      CellBlock restored(0, 0, digits_);
      // NOLINTNEXTLINE(*-const-cast): saving does not write
      list(archive, archive.restoring() ? restored : const_cast<CellBlock&>(marks_.all()[i]));
      if (archive.restoring()) marks_.add(std::move(restored));
    }
    if (marks > 0) list(archive, late_);
    if (period_ > 0) list(archive, early_);
  }

 private:
  void list(Archive& archive, CellBlock& cells) const {
    u64 first = cells.first();
    archive(first);
    if (archive.restoring()) cells = CellBlock(first, kept_, digits_);
    archive.words(cells.words());
  }

  [[nodiscard]] CellBlock end_of(const CellBlock& piece) const {
    return part_of(piece, piece.end() - kept_, kept_, piece.end() - kept_);
  }

  // Returns the given cells with `wanted` more, or with as many as a piece may have. Past the first
  // window a game is the same everywhere, so the piece is a table that resumes after those cells.
  CellBlock fill_after(const CellBlock& before, u64 wanted) {
    const u64 count = std::min(wanted, std::max(kCellsInAPiece, 2 * kept_));
    const u64 moves = table_.moves.size();
    const u64 planes = table_.play.grundy ? std::min<u64>(moves + 1, 8) : 1;
    const u64 steps_for_a_word = (table_.moves[0][0] < 64 ? 64 : 8) + moves * planes;
    deadline_.spend(kept_);  // for a mark, and before much memory is taken
    CellBlock piece(before.first(), before.count() + count, digits_);
    piece.include(before);
    TableOptions how{.run = options_};
    how.run.progress = nullptr;
    // The second filling of a stretch is checked by the comparison.
    if (period_ > 0 && how.run.verify == Verify::kSample && report_.verified < report_.computed)
      how.run.verify = Verify::kOff;
    if (before.count() > 0)
      how.start.cells =
          LazyCells(part_of(before, before.end() - window_, window_, kept_ - window_));
    table_.sizes = {piece.count()};
    const auto take = [&](const CellBlock& block) {
      deadline_.spend(block.count() / 64 * steps_for_a_word);
      if (block.first() % 64 != 0)
        return piece.copy(block, block.first(), piece.first() + block.first(), block.count());
      for (u32 digit = 0; digit < digits_; ++digit) {
        std::copy_n(block.plane(digit), divide_up(block.count(), 64),
                    piece.plane(digit) + block.first() / 64);
      }
    };
    try {
      report_ = followed_by(report_, fill_table(table_, how, take).report);
    } catch (const Mismatch& error) {
      throw Mismatch(fmt::format("counted from position {}, {}", piece.first(), error.what()));
    }
    if (intercept_) intercept_(piece);
    return piece;
  }

  void search() {
    const std::vector<CellBlock>& marks = marks_.all();
    // To hash a mark takes as long as to fill several windows, so marks are sparse: each lies about
    // twice as far out as the one before, until the gap reaches `far`.
    const u64 last = marks.empty() ? kept_ : marks.back().end();
    const u64 far = std::max({8 * kept_, kCellsInAPiece / 16, last / 8});
    const u64 next_mark = last + round_up(std::min(far, last + kLeastCells), 64);
    const CellBlock piece = fill_after(late_, next_mark - late_.end());
    if (marks.empty()) marks_.add(part_of(piece, 0, kept_, 0));
    searched_ = piece.end();
    const auto found = marks_.search(piece);
    late_ = end_of(piece);
    if (found) {
      period_ = found->period;
      recurred_ = marks[found->mark].first();
      early_ = end_of(marks[minus_or_zero(found->mark, 1)]);
      const auto after =
          std::ranges::upper_bound(marks, early_.first() + period_, {}, &CellBlock::first);
      late_ = end_of(after[-1]);
    } else if (piece.end() == next_mark) {
      marks_.add(end_of(piece));
    }
  }

  // The mark before the one that recurred did not recur, and so has a difference.
  void compare() {
    const CellBlock early = fill_after(early_, recurred_ - early_.first());
    const CellBlock late = fill_after(late_, recurred_ - early_.first());
    const u64 end = end_of_differences(early, early.first(), late, late.first(), early.count());
    const u64 preperiod = end > 0 ? early.first() + end : preperiod_;
    if (preperiod == 0 || (early.end() == recurred_ + kept_ && preperiod > recurred_)) {
      throw Mismatch(
          fmt::format("the search found the period {}, but a second fill up to position "
                      "{} contradicts it",
                      period_, late.end()));
    }
    preperiod_ = preperiod;
    early_ = end_of(early);
    late_ = end_of(late);
  }

  static constexpr u64 kLeastCells = 256;         // between two marks
  static constexpr u64 kCellsInAPiece = 1 << 23;  // unless a window is longer

  TableJob table_;
  u64 window_;
  u32 digits_;
  const Deadline& deadline_;
  RunOptions options_;
  const std::function<void(CellBlock&)>& intercept_;
  Marks marks_;
  u64 kept_;  // the cells of a mark, of early_ and of late_
  Report report_;

  u64 searched_ = 0;
  u64 period_ = 0;    // is 0 until a mark recurs
  u64 recurred_ = 0;  // the position of that mark
  u64 preperiod_ = 0;

  // The latest cells of two fills. The search uses only late_, which then runs a period ahead.
  CellBlock early_{0, 0, digits_};
  CellBlock late_{0, 0, digits_};
};

}  // namespace

PeriodResult find_period(const MoveSet& game, Play play, const Deadline& deadline,
                         const RunOptions& options, Journal* journal,
                         const std::function<void(CellBlock&)>& intercept) {
  NIMBIT_ASSERT(game.dimensions == 1 && game.finite() && !game.moves.empty());
  // Multiplying every move by g only repeats every value g times.
  u64 scale = 0;
  for (const Point& move : game.moves) scale = std::gcd(scale, move[0]);
  TableJob table{.sizes = {0}, .moves = game.moves, .play = play};
  for (Point& move : table.moves) move[0] /= scale;
  constexpr double kWindowsInAStep = 24;  // the pieces of a step take at most this much new memory
  const double digits = play.grundy ? highest_bit(game.moves.size()) + 1 : 1;
  const double bytes = kWindowsInAStep * digits / 8 * static_cast<double>(table.moves.back()[0]);
  const auto check_memory = [&] {
    require_memory(bytes, "a period with so long a move", "make the largest move smaller");
  };
  check_memory();
  PeriodSearch search(std::move(table), deadline, options, intercept);
  const SavedState kept(journal, "period-search", [&](Archive& archive) { search.list(archive); });
  const auto step = [&](const std::stop_token& stop) { return search.step(stop); };
  std::optional<Periodicity> found;
  try {
    while (!(found = save_on_stop(journal, options.stop, step))) {
      save_if_due(journal);
      check_memory();
    }
    found = {.period = found->period * scale, .preperiod = found->preperiod * scale};
  } catch (const Undecided&) {
    if (journal != nullptr) journal->save();
  }
  return {
      .proved = found, .positions = u128{search.positions()} * scale, .report = search.report()};
}

}  // namespace nimbit
