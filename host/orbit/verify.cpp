#include "host/orbit/verify.hpp"

#include <fmt/format.h>

#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_plan.hpp"
#include "host/reference/orbit.hpp"

namespace nimbit {
namespace {

constexpr double kSampleShare = 0.025;
constexpr double kReferenceStepsPerSecond = 2e8;
constexpr u64 kKeptPieces = 128;
constexpr u64 kShortWalk = 1 << 10;
constexpr u64 kCheapWalk = 1 << 16;
constexpr u64 kStretchLength = 1 << 15;

// What the reference knows of one row. The members that the job does not need are unset.
struct Facts {
  u64 argument;
  u64 modulus;
  reference::Orbit orbit{};
  reference::Sums sums{};
};

i128 reference_value(Stat stat, i32 base, const Facts& facts) {
  const reference::Orbit& orbit = facts.orbit;
  switch (stat.kind) {
    case StatKind::kModulus:
      return facts.modulus;
    case StatKind::kPhi:
      return orbit.phi;
    case StatKind::kPrime:
      return reference::is_prime(facts.modulus) ? 1 : 0;
    case StatKind::kOrder:
      return orbit.order;
    case StatKind::kPeriod:
      return orbit.period;
    case StatKind::kSign:
      return orbit.sign;
    case StatKind::kIndex:
      return orbit.order == 0 ? 0 : orbit.phi / orbit.order;
    case StatKind::kCycle:
      return orbit.cycle;
    case StatKind::kCosets:
      return reference::count_cosets(base, facts.modulus);
    case StatKind::kSteps:
      return orbit.steps;
    case StatKind::kCoaches:
      return orbit.coaches;
    case StatKind::kSum:
      return static_cast<i128>(facts.sums.sum);
    case StatKind::kGo:
      return static_cast<i128>(facts.sums.go);
    case StatKind::kTerm:
      break;
  }
  return reference::term(facts.argument, stat.index);
}

bool reference_selects(Moduli moduli, const Facts& facts) {
  if (moduli.selection == Subset::kAll) return true;
  if (moduli.selection == Subset::kFull) return reference::is_full(facts.argument);
  return reference::is_prime(facts.modulus) &&
         (moduli.selection == Subset::kPrimes ||
          reference::describe_powers(moduli.base, facts.modulus).order == facts.modulus - 1);
}

// Builds the reference's rows. `find_sums(key, orbit)` supplies the sums, the only costly part.
template <class FindSums>
void build_rows(const SweepJob& job, Window window, Rows& out, FindSums find_sums) {
  const Moduli moduli = job.moduli;
  out = {};
  out.fit_columns(job.stats);
  for (u64 key = window.first; window.holds(key); ++key) {
    const u64 argument = job.argument(key);
    Facts facts{argument, moduli.of_orbits ? argument + (argument - 1) : argument};
    if (!reference_selects(moduli, facts)) continue;
    if (job.needs_factors()) {
      facts.orbit = moduli.of_orbits
                        ? reference::describe(argument)
                        : reference::Orbit{reference::describe_powers(moduli.base, argument), 0, 0};
    }
    if (job.needs_sums()) facts.sums = find_sums(key, facts.orbit);
    out.keys.push_back(key);
    out.fit_columns(job.stats);
    for (std::size_t s = 0; s < job.stats.size(); ++s)
      out.columns[s].set(out.keys.size() - 1, reference_value(job.stats[s], moduli.base, facts));
  }
}

std::string name_row(const SweepJob& job, u64 key) {
  return fmt::format("{} = {}", argument_name(job.moduli), job.argument(key));
}

}  // namespace

void reference_rows(const SweepJob& job, Window window, Rows& out) {
  build_rows(job, window, out,
             [&](u64 key, const reference::Orbit&) { return reference::sums(job.argument(key)); });
}

void compare_rows(const SweepJob& job, Window part, Side found, Side expected) {
  auto [row, end] = found.rows.within(part);
  auto [other, other_end] = expected.rows.within(part);
  for (; row < end || other < other_end; ++row, ++other) {
    if (row == end || other == other_end || found.rows.keys[row] != expected.rows.keys[other]) {
      const bool extra =
          other == other_end || (row < end && found.rows.keys[row] < expected.rows.keys[other]);
      throw Mismatch(
          fmt::format("{}: {} lists it, and {} does not",
                      name_row(job, extra ? found.rows.keys[row] : expected.rows.keys[other]),
                      extra ? found.name : expected.name, extra ? expected.name : found.name));
    }
    for (std::size_t s = 0; s < job.stats.size(); ++s) {
      const i128 value = found.rows.columns[s][row];
      const i128 other_value = expected.rows.columns[s][other];
      if (value == other_value) continue;
      throw Mismatch(fmt::format("{} of {}: {} has {}, and {} has {}", name_of(job.stats[s]),
                                 name_row(job, found.rows.keys[row]), found.name, value,
                                 expected.name, other_value));
    }
  }
}

void compare_totals(const SweepJob& job, Window part, const Summary& found,
                    const Summary& expected) {
  const auto describe = [&](const Summary& summary) {
    std::string text = fmt::format("count {}", summary.count);
    for (std::size_t s = 0; s < job.stats.size(); ++s) {
      const auto& total = summary.totals[s];
      text += fmt::format(", {} sum {} max {} at {}", name_of(job.stats[s]), total.sum.get_str(),
                          total.max, total.argmax);
    }
    return text;
  };
  if (found == expected) return;
  throw Mismatch(fmt::format("totals of {}..{}: found {}; expected {}", name_row(job, part.first),
                             job.argument(part.last()), describe(found), describe(expected)));
}

SweepChecker::SweepChecker(const SweepJob& job, SweepEngine& engine, u64 seed, double whole_seconds)
    : job_(job), engine_(engine), random_(seed), whole_seconds_(whole_seconds) {}

CheckCounts SweepChecker::check_all(Window chunk, const Rows* rows, const Summary& totals) {
  CheckCounts counts;
  check_piece(chunk, rows, kMaxU64, counts);
  if (rows == nullptr) check_totals(chunk, totals);
  return counts;
}

// Checks every value from the chunk's start while there is time, and returns the unchecked rest.
Window SweepChecker::check_start(Window chunk, const Rows& rows, CheckCounts& counts) {
  constexpr u64 kLongestPiece = 1024;
  constexpr u64 kStepsInAPiece = 1 << 22;
  while (chunk.count > 0 && whole_seconds_ > 0) {
    const Stopwatch stopwatch;
    const u64 steps = job_.walks_orbits() ? job_.argument(chunk.first) : 1;
    const u64 length = std::clamp<u64>(job_.list && steps > 1 ? 1 : kStepsInAPiece / steps, 1,
                                       std::min(kLongestPiece, chunk.count));
    const auto affordable = static_cast<u64>(whole_seconds_ * kReferenceStepsPerSecond);
    check_piece({chunk.first, length}, &rows, std::max(kStepsInAPiece, affordable), counts);
    chunk = {chunk.first + length, chunk.count - length};
    whole_seconds_ -= stopwatch.seconds();
  }
  return chunk;
}

u64 SweepChecker::piece_length(Window chunk) const {
  u64 length = job_.sieves_primes() ? 128 : 16;
  if (job_.walks_orbits()) length = std::clamp<u64>(kCheapWalk / largest_in(chunk), 1, length);
  return std::min(length, chunk.count);
}

std::span<const Window> SweepChecker::pick_kept(Window chunk) {
  const u64 size = kKeptPieces * piece_length(chunk);
  kept_ = {chunk};
  if (chunk.count > 4 * size) {
    const u64 middle = chunk.first + size + random_() % (chunk.count - 3 * size + 1);
    kept_ = {{chunk.first, size}, {middle, size}, {chunk.last() - size + 1, size}};
  }
  return kept_;
}

CheckCounts SweepChecker::check_sample(Window chunk, const Rows* rows, double seconds) {
  CheckCounts counts;
  if (rows != nullptr) chunk = check_start(chunk, *rows, counts);
  if (chunk.count == 0) return counts;
  if (kept_.empty()) kept_ = {chunk};
  credit_ += kSampleShare * seconds;
  // A long orbit is walked whole if that takes under a second and under 0.1% of the job's rest.
  const double seconds_left = seconds * static_cast<double>(job_.window.last() - chunk.last()) /
                              static_cast<double>(chunk.count);
  const double affordable = std::min(seconds_left / 1000, 1.0) * kReferenceStepsPerSecond;
  const u64 length = piece_length(chunk);
  const u64 in_a_part = kept_[0].count / length;
  const u64 pieces = kept_.size() * in_a_part;

  // Piece 0 begins the chunk, the last ends it, and none is checked twice.
  const bool at_an_end = chunk.first == job_.window.first || chunk.last() == job_.window.last();
  const u64 compulsory = at_an_end ? 3 : 0;
  std::vector<u64> checked;
  while (checked.size() < std::min<u64>(pieces, 256) &&
         (checked.size() < compulsory || credit_ > 0)) {
    const Stopwatch stopwatch;
    const u64 kind = turn_++ % 3;
    u64 piece = kind == 0 ? 0 : pieces - 1;
    if (kind == 2 || std::ranges::count(checked, piece) > 0) piece = random_() % pieces;
    while (std::ranges::count(checked, piece) > 0) piece = (piece + 1) % pieces;
    checked.push_back(piece);
    const u64 first = piece + 1 == pieces && piece > 0
                          ? chunk.last() - length + 1
                          : kept_[piece / in_a_part].first + piece % in_a_part * length;
    const u64 longest_walk =
        std::max(kCheapWalk, credit_ > 0 ? static_cast<u64>(affordable) / length : 0);
    const Window part{first, length};
    check_piece(part, rows, longest_walk, counts);
    if (rows == nullptr) {
      Summary totals(job_.stats.size());
      totals.add(engine_.totals(part));
      check_totals(part, totals);
    }
    credit_ -= stopwatch.seconds();
  }
  kept_.clear();
  return counts;
}

void SweepChecker::check_piece(Window piece, const Rows* rows, u64 longest_walk,
                               CheckCounts& counts) {
  if (rows == nullptr) engine_.rows(piece, fetched_);
  const Rows& found = rows != nullptr ? *rows : fetched_;
  counts.values += piece.count;
  build_rows(job_, piece, expected_, [&](u64 key, const reference::Orbit& orbit) {
    const u64 m = job_.argument(key);
    const bool walks_all = longest_walk == kMaxU64;
    if (orbit.coaches == 1 && orbit.steps > kShortWalk && !walks_all)
      return reference::sums_of_one_coach(m, orbit);
    if (orbit.steps <= longest_walk) return reference::sums(m);
    // The orbit is too long to walk: check the walker on a stretch of it, and let the values pass.
    check_stretch(m, orbit.period);
    --counts.values;
    ++counts.stretches;
    reference::Sums claimed{0, 0};
    const auto [row, end] = found.within({key, 1});
    for (std::size_t s = 0; row < end && s < job_.stats.size(); ++s) {
      const auto value = static_cast<u128>(found.columns[s][row]);
      if (job_.stats[s].kind == StatKind::kSum) claimed.sum = value;
      if (job_.stats[s].kind == StatKind::kGo) claimed.go = value;
    }
    return claimed;
  });
  compare_rows(job_, piece, {found, "the back end"}, {expected_, "the reference"});
}

void SweepChecker::check_totals(Window piece, const Summary& found) const {
  Summary expected(job_.stats.size());
  expected.add(expected_, 0, expected_.keys.size());
  compare_totals(job_, piece, found, expected);
}

void SweepChecker::check_stretch(u64 m, u64 period) {
  const u64 length = kStretchLength / 2 + random_() % (kStretchLength / 2);
  const u64 start = random_() % period;
  const u128 found = engine_.walk(m, start, length);
  const u128 expected = reference::stretch_sum(m, start, length);
  if (found == expected) return;
  throw Mismatch(
      fmt::format("m = {}, the sum of {} terms from 2^{}: the back end has {}, and the "
                  "reference has {}",
                  m, length, start, found, expected));
}

}  // namespace nimbit
