#include "host/games/census/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/stopwatch.hpp"
#include "host/reference/census.hpp"

namespace nimbit {
namespace {

constexpr double kSampleShare = 0.025;
constexpr u64 kPiece = 8;
constexpr u64 kMostPieces = 256;

std::string set_name(const CensusJob& job, u64 rank) {
  return fmt::to_string(fmt::join(reference::move_set(rank, job.moves), ","));
}

Cycle reference_row(const CensusJob& job, u64 rank) {
  const auto found =
      reference::repetition(reference::move_set(rank, job.moves), job.grundy, job.misere);
  if (!found) {
    throw MachineFailure(
        fmt::format("the game {} repeats too late for a census", set_name(job, rank)),
        "use nimbit period");
  }
  return {static_cast<u32>(found->period), static_cast<u32>(found->preperiod)};
}

class ReferenceEngine final : public CensusEngine {
 public:
  explicit ReferenceEngine(const CensusJob& job) : job_(job) {}

  void compute(Window chunk) override {
    first_ = chunk.first;
    rows_.clear();
    for (u64 i = 0; i < chunk.count; ++i) rows_.push_back(reference_row(job_, first_ + i));
  }

  CensusTotals totals(Window part) override {
    const auto total = [&](u32 Cycle::*column) {
      const auto found = rows_in(part);
      const auto best = std::ranges::max_element(found, {}, column);
      u128 sum = 0;
      for (const Cycle& row : found) sum += row.*column;
      return CensusTotal{sum, *best.*column, part.first + static_cast<u64>(best - found.begin())};
    };
    return {part.count, total(&Cycle::period), total(&Cycle::preperiod)};
  }

  void rows(Window part, std::vector<Cycle>& out) override {
    const auto found = rows_in(part);
    out.assign(found.begin(), found.end());
  }

 private:
  [[nodiscard]] std::span<const Cycle> rows_in(Window part) const {
    return std::span(rows_).subspan(part.first - first_, part.count);
  }

  const CensusJob& job_;
  u64 first_ = 0;
  std::vector<Cycle> rows_;
};

}  // namespace

std::unique_ptr<CensusEngine> make_reference_engine(const CensusJob& job) {
  return std::make_unique<ReferenceEngine>(job);
}

void compare_rows(const CensusJob& job, Window part, const CensusSide& found,
                  const CensusSide& expected) {
  for (u64 i = 0; i < part.count; ++i) {
    const Cycle one = found.rows[i];
    const Cycle other = expected.rows[i];
    if (one == other) continue;
    throw Mismatch(fmt::format(
        "the game {}: {} has period {} and preperiod {}, and {} has period {} and preperiod {}",
        set_name(job, part.first + i), found.name, one.period, one.preperiod, expected.name,
        other.period, other.preperiod));
  }
}

void compare_totals(const CensusJob& job, Window part, const CensusTotals& found,
                    const CensusTotals& expected) {
  if (found == expected) return;
  // The argmax is shown as a number, since a wrong rank may belong to no set.
  const auto column = [&](const CensusTotal& total) {
    return fmt::format("sum {} max {} at set {} of them", total.sum, total.max,
                       total.argmax - part.first + 1);
  };
  const auto describe = [&](const CensusTotals& totals) {
    return fmt::format("count {}, period {}, preperiod {}", totals.count, column(totals.period),
                       column(totals.preperiod));
  };
  throw Mismatch(fmt::format("totals of the games from {} to {}: found {}; expected {}",
                             set_name(job, part.first), set_name(job, part.last()), describe(found),
                             describe(expected)));
}

void check_row(const CensusJob& job, u64 rank, Cycle found) {
  const Cycle expected = reference_row(job, rank);
  compare_rows(job, {rank, 1}, {{&found, 1}, "the back end"}, {{&expected, 1}, "the reference"});
}

void check_record_holders(const CensusJob& job, const CensusTotals& totals) {
  const auto check = [&](const char* what, const CensusTotal& total, u32 Cycle::*column) {
    if (total.argmax - job.ranks.first >= job.ranks.count) {
      throw Mismatch(fmt::format("the longest {} is claimed for a game outside the census", what));
    }
    const u32 expected = reference_row(job, total.argmax).*column;
    if (total.max == expected) return;
    throw Mismatch(
        fmt::format("the longest {}, of the game {}: the back end has {}, and the reference has {}",
                    what, set_name(job, total.argmax), total.max, expected));
  };
  check("period", totals.period, &Cycle::period);
  check("preperiod", totals.preperiod, &Cycle::preperiod);
}

CensusChecker::CensusChecker(const CensusJob& job, CensusEngine& engine, u64 seed)
    : job_(job), engine_(engine), reference_(make_reference_engine(job)), random_(seed) {}

u64 CensusChecker::check_all(const Claim& claim) {
  check_piece(claim, claim.chunk, claim.totals);
  return claim.chunk.count;
}

u64 CensusChecker::check_sample(const Claim& claim, double seconds) {
  credit_ += kSampleShare * seconds;
  const Window chunk = claim.chunk;
  const u64 length = std::min(kPiece, chunk.count);
  const u64 pieces = chunk.count / length;
  const bool at_an_end = chunk.first == job_.ranks.first || chunk.last() == job_.ranks.last();
  const u64 compulsory = at_an_end ? 3 : 0;

  // Piece 0 begins the chunk, the last ends it, and none is checked twice. Sets at the edges have
  // very few or very many short moves, and untypical periods, so most pieces are chosen at random.
  std::vector<u64> checked;
  while (checked.size() < std::min(pieces, kMostPieces) &&
         (checked.size() < compulsory || credit_ > 0)) {
    const Stopwatch stopwatch;
    const u64 kind = checked.size() < compulsory ? checked.size() : turn_++ % 8;
    u64 piece = kind == 0 ? 0 : pieces - 1;
    if (kind > 1) piece = random_() % pieces;
    while (std::ranges::count(checked, piece) > 0) piece = (piece + 1) % pieces;
    checked.push_back(piece);
    const u64 offset = piece + 1 == pieces && piece > 0 ? chunk.count - length : piece * length;
    const Window part{chunk.first + offset, length};
    check_piece(claim, part, engine_.totals(part));
    credit_ -= stopwatch.seconds();
  }
  return checked.size() * length;
}

void CensusChecker::check_piece(const Claim& claim, Window piece, const CensusTotals& totals) {
  if (claim.rows.empty()) engine_.rows(piece, fetched_);
  const std::span<const Cycle> found =
      claim.rows.empty() ? fetched_ : claim.rows.subspan(piece.first - claim.chunk.first);
  reference_->compute(piece);
  reference_->rows(piece, expected_);
  compare_rows(job_, piece, {found, "the back end"}, {expected_, "the reference"});
  compare_totals(job_, piece, totals, reference_->totals(piece));
}

}  // namespace nimbit
