#include "host/games/periodicity/series.hpp"

#include <cmath>

#include "host/base/machine.hpp"
#include "host/games/periodicity/heap_sieve.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::periodic {
namespace {

struct Factor {
  u64 rows;
  u64 columns;
};
using Factors = std::vector<Factor>;

// A factor at most doubles a coefficient, which therefore fits this type.
using Small = std::int16_t;
constexpr std::size_t kMostFactors = 12;

// A series that comes a row at a time, and is multiplied or divided by some factors.
template <class Number>
class Filter {
 public:
  Filter(Factors factors, u64 columns) : factors_(std::move(factors)), columns_(columns) {
    for (const Factor& factor : factors_) recent_.emplace_back((factor.rows + 1) * columns);
  }

  void multiply(u64 x, Number* row) {
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      std::copy_n(row, columns_, recent(i, x));
      const Number* const earlier = recent(i, x + 1);
      const u64 shift = factors_[i].columns;
      for (u64 y = shift, end = columns_; y < end; ++y)
        row[y] = static_cast<Number>(row[y] - earlier[y - shift]);
    }
  }

  void divide(u64 x, Number* row) {
    for (std::size_t i = 0; i < factors_.size(); ++i) {
      const Number* const earlier = factors_[i].rows > 0 ? recent(i, x + 1) : row;
      const u64 shift = factors_[i].columns;
      for (u64 y = shift, end = columns_; y < end; ++y) row[y] += earlier[y - shift];
      if (factors_[i].rows > 0) std::copy_n(row, columns_, recent(i, x));
    }
  }

 private:
  // The rows go round, so that the place for the row x + 1 still has the row that a factor needs.
  Number* recent(std::size_t factor, u64 x) {
    return &recent_[factor][x % (factors_[factor].rows + 1) * columns_];
  }

  Factors factors_;
  u64 columns_;
  std::vector<std::vector<Number>> recent_;
};

// Chooses factors greedily, by the terms that they leave in the outer part of a corner of the set.
// Some of those terms vote for each offset at which they find an equal term.
Factors choose_factors(const std::vector<u64>& members, u64 rows, u64 columns) {
  constexpr u64 kVoters = 100;
  constexpr u64 kScatter = 2'654'435'761;  // a prime, so that the voters form no pattern
  constexpr std::size_t kMostIdleFactors = 3;
  std::vector<Small> series(rows * columns);
  for (const u64 cell : members) series[cell] = 1;
  const Factor reach{.rows = rows / 3 + 1, .columns = columns / 3 + 1};
  Factors factors;
  std::size_t useful = 0;
  for (u64 fewest = kMaxU64;;) {
    std::vector<u64> outer;
    for (u64 x = 0; x < rows; ++x) {
      for (u64 y = x < rows / 2 ? columns / 2 : 0; y < columns; ++y) {
        if (series[x * columns + y] != 0) outer.push_back(x * columns + y);
      }
    }
    if (outer.size() < fewest) {
      fewest = outer.size() * 3 / 4;
      useful = factors.size();
    }
    if (outer.empty() || factors.size() == std::min(useful + kMostIdleFactors, kMostFactors)) break;
    std::vector<Small> votes(reach.rows * reach.columns);
    for (u64 voter = 0; voter < kVoters; ++voter) {
      const u64 cell = outer[voter * kScatter % outer.size()];
      const u64 width = std::min(reach.columns, cell % columns + 1);
      const Small own = series[cell];
      for (u64 a = 0; a < std::min(reach.rows, cell / columns + 1); ++a) {
        const Small* const others = &series[cell - a * columns];
        Small* const tallies = &votes[a * reach.columns];
        for (u64 b = 0; b < width; ++b)
          tallies[b] = static_cast<Small>(tallies[b] + (*(others - b) == own ? 1 : 0));
      }
    }
    votes[0] = -1;
    const auto best = static_cast<u64>(std::ranges::max_element(votes) - votes.begin());
    factors.push_back({.rows = best / reach.columns, .columns = best % reach.columns});
    Filter<Small> filter({factors.back()}, columns);
    for (u64 x = 0; x < rows; ++x) filter.multiply(x, &series[x * columns]);
  }
  factors.resize(useful);
  return factors;
}

// A set times its factors, which is built a row at a time.
class SparseSeries {
 public:
  // Arithmetic is modulo 2^32, which no count reaches.
  struct Term {
    u32 column;
    u32 coefficient;
  };

  SparseSeries(const Factors& factors, u64 columns)
      : filter_(factors, columns), row_(round_up(columns, kStretch)) {}

  // Adds the next row, whose first cell has the number `first`.
  void add_row(std::span<const u64> members, u64 first) {
    std::ranges::fill(row_, 0);
    for (const u64 cell : members) row_[cell - first] = 1;
    filter_.multiply(rows.size(), row_.data());
    std::vector<Term>& terms = rows.emplace_back();
    for (u32 start = 0; start < row_.size(); start += kStretch) {
      constexpr std::array<Small, kStretch> kZeros{};
      if (std::ranges::equal(kZeros, std::span(row_).subspan(start, kStretch))) continue;
      for (u32 y = start; y < start + kStretch; ++y) {
        if (row_[y] != 0) terms.push_back({.column = y, .coefficient = static_cast<u32>(row_[y])});
      }
    }
    if (!terms.empty()) used_rows.push_back(rows.size() - 1);
  }

  std::vector<std::vector<Term>> rows;
  std::vector<u64> used_rows;  // that have a term

 private:
  static constexpr u32 kStretch = 32;

  Filter<Small> filter_;
  std::vector<Small> row_;
};

// Adds the row x of a product to `sums`, as far as both series go. Returns the work that this took.
u64 add_product(const SparseSeries& a, const SparseSeries& b, u64 x, std::span<u32> sums) {
  if (a.used_rows.size() > b.used_rows.size()) return add_product(b, a, x, sums);
  u64 work = 0;
  for (const u64 row : a.used_rows) {
    if (x - row >= b.rows.size()) continue;
    const auto* few = &a.rows[row];
    const auto* many = &b.rows[x - row];
    if (few->size() > many->size()) std::swap(few, many);
    work += 2 + few->size() * (2 + many->size() / 2);
    for (const auto [column, coefficient] : *few) {
      for (const auto term : *many) {
        if (column + term.column >= sums.size()) break;
        sums[column + term.column] += coefficient * term.coefficient;
      }
    }
  }
  return work;
}

// The members of a row that begins with the cell `first`.
std::span<const u64> row_of(std::span<const u64> members, u64 first, u64 columns) {
  return {std::ranges::lower_bound(members, first),
          std::ranges::lower_bound(members, first + columns)};
}

// A bit for each of the 64 counts that is 0.
u64 zeros_among(const u32* counts) {
  constexpr u64 kGatherLowBits = 0x0102'0408'1020'4080;
  std::array<u8, 64> is_zero{};
  for (u64 i = 0; i < 64; ++i) is_zero[i] = counts[i] == 0 ? 1 : 0;
  u64 bits = 0;
  for (u64 shift = 0; const u64 bytes : std::bit_cast<std::array<u64, 8>>(is_zero))
    bits |= bytes * kGatherLowBits >> 56 << std::exchange(shift, shift + 8);
  return bits;
}

// The series count the moves into earlier rows, and a sieve of one heap takes those inside a row.
// Throws Undecided once the rows so far have taken more than their share of `steps`.
std::vector<u64> multiply_by_rows(const SeriesJob& job, const Factors& of_moves,
                                  const Factors& of_p_positions, double steps,
                                  const Deadline& deadline) {
  const u64 columns = job.columns;
  Factors of_both = of_moves;
  of_both.insert(of_both.end(), of_p_positions.begin(), of_p_positions.end());
  Filter<u32> undo(of_both, columns);
  SparseSeries moves(of_moves, columns);
  SparseSeries p_positions(of_p_positions, columns);
  const MoveBits in_row(fold_members(job.moves, columns));
  std::vector<u64> found;
  std::vector<u32> counts(round_up(columns, 64), 1);
  u64 first_open = job.misere ? columns : 0;
  const Deadline work = deadline.with_steps(steps);
  for (u64 x = 0, first = 0; x < job.rows; ++x, first += columns) {
    const std::span<const u64> row = row_of(job.moves, first, columns);
    if (!row.empty()) first_open = std::min(first_open, row[0] - first);
    moves.add_row(x > 0 ? row : row.first(0), first);
    std::fill_n(counts.begin(), columns, 0);
    work.spend(add_product(moves, p_positions, x, std::span(counts).first(columns)));
    undo.divide(x, counts.data());
    HeapSieve sieve(in_row);
    const std::size_t before = found.size();
    for (u64 word = 0; 64 * word < columns; ++word) {
      u64 bits = sieve.next(zeros_among(&counts[64 * word]) & heaps_from(first_open, word), work);
      for (; bits != 0; bits &= bits - 1) found.push_back(first + 64 * word + lowest_bit(bits));
    }
    p_positions.add_row(std::span(found).subspan(before), first);
    // The work on a row grows with the number of rows before it.
    const double share = static_cast<double>(x) / static_cast<double>(job.rows) + 0.2;
    if (work.steps_left() < (1 - share * share) * steps)
      throw Undecided("the series are not sparse");
  }
  return found;
}

}  // namespace

std::optional<std::vector<u64>> p_positions_by_series(const SeriesJob& job,
                                                      const Deadline& deadline) {
  const auto cells = static_cast<double>(job.rows * job.columns);
  const auto side = static_cast<u64>(std::clamp(std::sqrt(cells) / 8, 256.0, 1024.0));
  const std::vector<u64> corner{std::min(job.rows, side), std::min(job.columns, side)};
  const auto near = std::make_shared<std::vector<u64>>();
  for (u64 x = 0; x < corner[0]; ++x) {
    for (const u64 cell : row_of(job.moves, x * job.columns, corner[1]))
      near->push_back(cell - x * (job.columns - corner[1]));
  }
  const std::vector<u64> near_p = job.fill_corner(near, corner);
  const double p_positions =
      static_cast<double>(near_p.size()) * cells / static_cast<double>(corner[0] * corner[1]);
  const double by_sieve = cells * tuning::kSieveStepsForAMove *
                          std::min(static_cast<double>(job.moves.size()), p_positions);
  if (by_sieve < tuning::kSeriesSteps * cells) return std::nullopt;
  const Factors of_moves = choose_factors(*near, corner[0], corner[1]);
  const Factors of_p_positions = choose_factors(near_p, corner[0], corner[1]);
  double bytes = 24 * p_positions;
  for (const Factors& factors : {of_moves, of_p_positions}) {
    for (const Factor& factor : factors)
      bytes += 6 * static_cast<double>((factor.rows + 1) * job.columns);
  }
  if (bytes > usable_memory() / 2 || std::max(job.moves.size(), job.columns) > kMaxU32 / 2)
    return std::nullopt;
  try {
    return multiply_by_rows(job, of_moves, of_p_positions, by_sieve / 2, deadline);
  } catch (const Undecided&) {
    return std::nullopt;
  }
}

}  // namespace nimbit::periodic
