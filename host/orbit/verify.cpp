#include "host/orbit/verify.hpp"

#include <fmt/format.h>

#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep_plan.hpp"
#include "host/reference/orbit.hpp"

namespace nimbit {
namespace {

constexpr double kSampleShare = 0.025;
constexpr double kReferenceStepsPerSecond = 2e8;
constexpr u64 kShortWalk = 1 << 10;
constexpr u64 kCheapWalk = 1 << 16;
constexpr u64 kStretchLength = 1 << 15;

u128 reference_value(Stat stat, u64 m, const reference::Orbit& orbit, const reference::Sums& sums) {
  switch (stat.kind) {
    case StatKind::kSteps:
      return orbit.steps;
    case StatKind::kPeriod:
      return orbit.period;
    case StatKind::kOrder:
      return orbit.order;
    case StatKind::kCoaches:
      return orbit.coaches;
    case StatKind::kSum:
      return sums.sum;
    case StatKind::kGo:
      return sums.go;
    case StatKind::kTerm:
      break;
  }
  return reference::term(m, stat.index);
}

// Builds the reference's rows. `find_sums(m, orbit)` supplies the sums, the only costly part.
template <class FindSums>
void build_rows(const SweepJob& job, Window window, Rows& out, FindSums find_sums) {
  out = {{}, std::vector<Column>(job.stats.size())};
  for (u64 m = window.first; m <= window.last(); ++m) {
    if (job.full_only && !reference::is_full(m)) continue;
    out.m.push_back(m);
    const auto orbit = job.needs_orders() ? reference::describe(m) : reference::Orbit{};
    const auto sums = job.needs_sums() ? find_sums(m, orbit) : reference::Sums{};
    for (std::size_t s = 0; s < job.stats.size(); ++s) {
      const u128 number = reference_value(job.stats[s], m, orbit, sums);
      out.columns[s].low.push_back(low_word(number));
      if (job.stats[s].wide()) out.columns[s].high.push_back(high_word(number));
    }
  }
}

}  // namespace

void reference_rows(const SweepJob& job, Window window, Rows& out) {
  build_rows(job, window, out, [](u64 m, const reference::Orbit&) { return reference::sums(m); });
}

void compare_rows(const SweepJob& job, Window part, Side found, Side expected) {
  auto [row, end] = found.rows.within(part);
  auto [other, other_end] = expected.rows.within(part);
  for (; row < end || other < other_end; ++row, ++other) {
    const u64 m = row < end ? found.rows.m[row] : kMaxU64;
    const u64 other_m = other < other_end ? expected.rows.m[other] : kMaxU64;
    if (m != other_m) {
      throw Mismatch(fmt::format("m = {}: {} lists it, and {} does not", std::min(m, other_m),
                                 m < other_m ? found.name : expected.name,
                                 m < other_m ? expected.name : found.name));
    }
    for (std::size_t s = 0; s < job.stats.size(); ++s) {
      const u128 value = found.rows.columns[s][row];
      const u128 other_value = expected.rows.columns[s][other];
      if (value == other_value) continue;
      throw Mismatch(fmt::format("{} of m = {}: {} has {}, and {} has {}", name_of(job.stats[s]), m,
                                 found.name, value, expected.name, other_value));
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
  throw Mismatch(fmt::format("totals of m = {}..{}: found {}; expected {}", part.first, part.last(),
                             describe(found), describe(expected)));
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
    const u64 length = std::clamp<u64>(is_walked(job_) ? kStepsInAPiece / chunk.first : kMaxU64, 1,
                                       std::min(kLongestPiece, chunk.count));
    const auto affordable = static_cast<u64>(whole_seconds_ * kReferenceStepsPerSecond);
    check_piece({chunk.first, length}, &rows, std::max(kStepsInAPiece, affordable), counts);
    chunk = {chunk.first + length, chunk.count - length};
    whole_seconds_ -= stopwatch.seconds();
  }
  return chunk;
}

CheckCounts SweepChecker::check_sample(Window chunk, const Rows* rows, double seconds) {
  CheckCounts counts;
  if (rows != nullptr) chunk = check_start(chunk, *rows, counts);
  if (chunk.count == 0) return counts;
  credit_ += kSampleShare * seconds;
  // A long orbit is walked whole if that takes under a second and under 0.1% of the job's rest.
  const double seconds_left = seconds * static_cast<double>(job_.window.last() - chunk.last()) /
                              static_cast<double>(chunk.count);
  const double affordable = std::min(seconds_left / 1000, 1.0) * kReferenceStepsPerSecond;
  u64 length = job_.full_only ? 128 : 16;
  if (is_walked(job_)) length = std::clamp<u64>(kCheapWalk / chunk.last(), 1, length);
  length = std::min(length, chunk.count);
  const u64 pieces = chunk.count / length;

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
    const u64 offset = piece + 1 == pieces && piece > 0 ? chunk.count - length : piece * length;
    const u64 longest_walk =
        std::max(kCheapWalk, credit_ > 0 ? static_cast<u64>(affordable) / length : 0);
    const Window part{chunk.first + offset, length};
    check_piece(part, rows, longest_walk, counts);
    if (rows == nullptr) {
      Summary totals(job_.stats.size());
      totals.add(engine_.totals(part));
      check_totals(part, totals);
    }
    credit_ -= stopwatch.seconds();
  }
  return counts;
}

void SweepChecker::check_piece(Window piece, const Rows* rows, u64 longest_walk,
                               CheckCounts& counts) {
  if (rows == nullptr) engine_.rows(piece, fetched_);
  const Rows& found = rows != nullptr ? *rows : fetched_;
  counts.values += piece.count;
  build_rows(job_, piece, expected_, [&](u64 m, const reference::Orbit& orbit) {
    const bool walks_all = longest_walk == kMaxU64;
    if (orbit.coaches == 1 && orbit.steps > kShortWalk && !walks_all)
      return reference::sums_of_one_coach(m, orbit);
    if (orbit.steps <= longest_walk) return reference::sums(m);
    // The orbit is too long to walk: check the walker on a stretch of it, and let the values pass.
    check_stretch(m, orbit.period);
    --counts.values;
    ++counts.stretches;
    reference::Sums claimed{0, 0};
    const auto [row, end] = found.within({m, 1});
    for (std::size_t s = 0; row < end && s < job_.stats.size(); ++s) {
      if (job_.stats[s].kind == StatKind::kSum) claimed.sum = found.columns[s][row];
      if (job_.stats[s].kind == StatKind::kGo) claimed.go = found.columns[s][row];
    }
    return claimed;
  });
  compare_rows(job_, piece, {found, "the back end"}, {expected_, "the reference"});
}

void SweepChecker::check_totals(Window piece, const Summary& found) const {
  Summary expected(job_.stats.size());
  expected.add(expected_, 0, expected_.m.size());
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
