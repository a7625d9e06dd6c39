#include "host/orbit/verify.hpp"

#include <fmt/format.h>

#include "host/orbit/question.hpp"
#include "host/rows/groups.hpp"

namespace nimbit {
namespace {

constexpr double kReferenceStepsPerSecond = 2e8;
constexpr u64 kKeptPieces = 128;
constexpr u64 kShortWalk = 1 << 10;
constexpr u64 kCheapWalk = 1 << 16;
constexpr u64 kStretchLength = 1 << 15;

reference::Sums claimed_sums(const SweepJob& job, const Rows& rows, u64 key) {
  reference::Sums claimed{0, 0};
  const auto [row, end] = rows.within({key, 1});
  for (std::size_t s = 0; row < end && s < job.stats.size(); ++s) {
    const auto value = static_cast<u128>(rows.columns[s][row]);
    if (job.stats[s].kind == StatKind::kSum) claimed.sum = value;
    if (job.stats[s].kind == StatKind::kGo) claimed.go = value;
  }
  return claimed;
}

void copy_row(const Rows& from, u64 key, Rows& to) {
  const auto copy = [rows = from.within({key, 1}), place = to.within({key, 1}).first](
                        const std::vector<u64>& source, std::vector<u64>& target) {
    if (!source.empty())
      target.insert(target.begin() + static_cast<i64>(place), source.data() + rows.first,
                    source.data() + rows.second);
  };
  copy(from.keys, to.keys);
  for (std::size_t s = 0; s < to.columns.size(); ++s) {
    copy(from.columns[s].low, to.columns[s].low);
    copy(from.columns[s].high, to.columns[s].high);
  }
}

}  // namespace

void compare_rows(const SweepJob& job, Window part, Side found, Side expected) {
  const auto here = found.rows.within(part);
  const auto there = expected.rows.within(part);
  const auto same = [&](const auto& ours, const auto& theirs) {
    if (ours.empty() || theirs.empty()) return ours.empty() == theirs.empty();
    return std::equal(ours.data() + here.first, ours.data() + here.second,
                      theirs.data() + there.first, theirs.data() + there.second);
  };
  const auto same_column = [&](const Column& ours, const Column& theirs) {
    return same(ours.low, theirs.low) && same(ours.high, theirs.high);
  };
  if (same(found.rows.keys, expected.rows.keys) &&
      std::ranges::equal(found.rows.columns, expected.rows.columns, same_column))
    return;
  auto [row, end] = here;
  auto [other, other_end] = there;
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
      throw Mismatch(fmt::format(
          "{} of {}: {} has {}, and {} has {}", column_name(job, job.stats[s]),
          name_row(job, found.rows.keys[row]), found.name, value, expected.name, other_value));
    }
  }
}

void compare_totals(const SweepJob& job, Window part, const RowTotals& found,
                    const RowTotals& expected) {
  if (found == expected) return;
  throw Mismatch(fmt::format("totals of {}..{}: found {}; expected {}", name_row(job, part.first),
                             job.argument(part.last()), describe_totals(found, column_names(job)),
                             describe_totals(expected, column_names(job))));
}

SweepChecker::SweepChecker(const SweepJob& job, SweepEngine& engine, u64 seed, double whole_seconds)
    : job_(job), engine_(engine), sampler_(seed), whole_seconds_(whole_seconds) {}

CheckCounts SweepChecker::check_all(Window chunk, const Rows* rows, const RowTotals& totals) {
  CheckCounts counts;
  check_piece(chunk, rows, kMaxU64, kMaxU64, counts);
  if (rows == nullptr) check_totals(chunk, totals);
  return counts;
}

// Checks every value from the chunk's start while there is time, and returns the unchecked rest.
// In a long job, that time goes to the candidates.
Window SweepChecker::check_start(Window chunk, const Rows& rows, CheckCounts& counts) {
  constexpr u64 kLongestPiece = 1024;
  constexpr u64 kStepsInAPiece = 1 << 22;
  const bool is_short = job_.window.count <= 1 << 20;
  while (chunk.count > 0 && whole_seconds_ > 0) {
    const Stopwatch stopwatch;
    const u64 steps = job_.walks_orbits() ? job_.argument(chunk.first) : 1;
    const u64 length = std::clamp<u64>(job_.list && steps > 1 ? 1 : kStepsInAPiece / steps, 1,
                                       std::min(kLongestPiece, chunk.count));
    const auto affordable = static_cast<u64>(whole_seconds_ * kReferenceStepsPerSecond);
    const Window piece =
        is_short ? Window{chunk.first, length} : job_.plan.part(chunk, {0, length});
    check_piece(piece, &rows, std::max(kStepsInAPiece, affordable), length, counts);
    chunk = {chunk.first + piece.count, chunk.count - piece.count};
    whole_seconds_ -= stopwatch.seconds();
  }
  return chunk;
}

u64 SweepChecker::candidates_in(Window chunk) const {
  return std::max<u64>(job_.plan.ranks(chunk).count, 1);
}

u64 SweepChecker::piece_length(Window chunk) const {
  u64 length = job_.sieves_primes() ? 128 : 16;
  if (job_.walks_orbits()) length = std::clamp<u64>(kCheapWalk / largest_in(chunk), 1, length);
  return std::min(length, candidates_in(chunk));
}

std::span<const Window> SweepChecker::pick_kept(Window chunk) {
  const u64 size = kKeptPieces * piece_length(chunk);
  const u64 count = candidates_in(chunk);
  kept_ = {{0, count}};
  if (count > 4 * size)
    kept_ = {
        {0, size}, {size + sampler_.random() % (count - 3 * size + 1), size}, {count - size, size}};
  kept_keys_.clear();
  for (const Window places : kept_) kept_keys_.push_back(job_.plan.part(chunk, places));
  return kept_keys_;
}

CheckCounts SweepChecker::check_sample(Window chunk, const Rows* rows, double seconds) {
  CheckCounts counts;
  if (rows != nullptr) chunk = check_start(chunk, *rows, counts);
  if (chunk.count == 0) return counts;
  if (kept_.empty()) kept_ = {{0, candidates_in(chunk)}};
  sampler_.earn(seconds);
  // A long orbit is walked whole if that takes under a second and under 0.1% of the job's rest.
  const double seconds_left = seconds * static_cast<double>(job_.window.last() - chunk.last()) /
                              static_cast<double>(chunk.count);
  const double affordable = std::min(seconds_left / 1000, 1.0) * kReferenceStepsPerSecond;
  const u64 length = piece_length(chunk);
  const u64 in_a_part = kept_[0].count / length;
  const u64 pieces = kept_.size() * in_a_part;
  sampler_.sample(pieces, chunk, job_.window, 3, [&](u64 piece) {
    const u64 first = piece + 1 == pieces && piece > 0
                          ? candidates_in(chunk) - length
                          : kept_[piece / in_a_part].first + piece % in_a_part * length;
    const u64 longest_walk =
        std::max(kCheapWalk, sampler_.has_time() ? static_cast<u64>(affordable) / length : 0);
    const Window part = job_.plan.part(chunk, {first, length});
    check_piece(part, rows, longest_walk, length, counts);
    if (rows == nullptr) check_totals(part, engine_.totals(part));
  });
  kept_.clear();
  return counts;
}

void SweepChecker::check_piece(Window piece, const Rows* rows, u64 longest_walk, u64 plain_keys,
                               CheckCounts& counts) {
  if (rows == nullptr) engine_.rows(piece, fetched_);
  const Rows& found = rows != nullptr ? *rows : fetched_;
  plain_keys = std::min(plain_keys, piece.count);
  counts.values +=
      plain_keys + job_.plan.ranks({piece.first + plain_keys, piece.count - plain_keys}).count;
  const bool asks_of_sums = std::ranges::any_of(job_.query.inputs, &Stat::needs_sum);
  std::vector<u64> unchecked;
  const auto find_sums = [&](u64 key,
                             const reference::Orbit& orbit) -> std::optional<reference::Sums> {
    const u64 m = job_.argument(key);
    const bool walks_all = longest_walk == kMaxU64;
    if (orbit.coaches == 1 && orbit.steps > kShortWalk && !walks_all)
      return reference::sums_of_one_coach(m, orbit);
    if (orbit.steps <= longest_walk) return reference::sums(m);
    // The orbit is too long to walk: check the walker on a stretch of it, and let the values pass.
    check_stretch(m, orbit.period);
    --counts.values;
    ++counts.stretches;
    if (!asks_of_sums) return claimed_sums(job_, found, key);
    unchecked.push_back(key);
    return std::nullopt;
  };
  if (const RowFailure failure = reference_rows(job_, piece, expected_, find_sums, plain_keys);
      failure.key != 0)
    throw Mismatch("the back end has a value, and the reference finds that " + failure.message);
  for (const u64 key : unchecked) copy_row(found, key, expected_);
  compare_rows(job_, piece, {found, "the back end"}, {expected_, "the reference"});
}

void SweepChecker::check_totals(Window piece, const RowTotals& found) const {
  compare_totals(job_, piece, found, RowTotals::of(expected_, job_.query));
}

void SweepChecker::check_stretch(u64 m, u64 period) {
  const u64 length = kStretchLength / 2 + sampler_.random() % (kStretchLength / 2);
  const u64 start = sampler_.random() % period;
  const u128 found = engine_.walk(m, start, length);
  const u128 expected = reference::stretch_sum(m, start, length);
  if (found == expected) return;
  throw Mismatch(
      fmt::format("m = {}, the sum of {} terms from 2^{}: the back end has {}, and the "
                  "reference has {}",
                  m, length, start, found, expected));
}

}  // namespace nimbit
