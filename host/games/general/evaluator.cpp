#include "host/games/general/evaluator.hpp"

#include <bit>
#include <numeric>

#include "host/base/machine.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::general {
namespace {

constexpr u64 kCodeOfP = kValues + as_cell(Outcome::kP);
constexpr u64 kCodeOfN = kValues + as_cell(Outcome::kN);
constexpr i64 kPositionsAtAnEdge = 16;  // in a column that begins outside the interior
constexpr u64 kKeysInAColumn = 1 << 15;
constexpr u64 kOptionsBetweenPauses = 1 << 18;

// A search may go this many moves deeper than the store's array has cells.
constexpr u64 kLongestPath = 1 << 22;

// Calls visit(first part, second part) for the options of position i, until it returns false. An
// option that is no sum has the empty Nim heap as its second part. It leaves out the runs whose
// keys are all below `least`.
template <class Visit>
void for_each_key(const OptionKeys& keys, std::size_t i, u64 least, Visit visit) {
  for (std::size_t place = i; place < keys.singles.size(); place += keys.pitch) {
    if (!visit(keys.singles[place], kValues)) return;
  }
  for (std::size_t place = i; place < keys.runs.size(); place += keys.pitch) {
    const auto& [firsts, steps, count, greatest] = keys.runs[place];
    for (u64 member = 0; greatest >= least && member < count; ++member) {
      if (!visit(firsts[0] + member * steps[0], firsts[1] + member * steps[1])) return;
    }
  }
  for (const auto& [parts, ends] : keys.groups) {
    const u64* const first = parts[0].data();
    const u64* const second = parts[1].empty() ? nullptr : parts[1].data();
    for (std::size_t member = ends[i], end = ends[i + 1]; member < end; ++member) {
      if (first[member] == kNoOption) continue;
      if (!visit(first[member], second == nullptr ? kValues : second[member])) return;
    }
  }
}

// Calls see(table cell) for the members of a run whose codes are known, until it returns false.
template <class Code, class See>
void for_each_cell_of(const OptionKeys::Run& run, const Code* codes, See see) {
  const auto [step, other_step] = run.steps;
  auto [key, other] = run.firsts;
  u64 left = run.count;
  if (other == kValues && other_step == 0) {
#pragma GCC unroll 4
    for (; left > 0; --left, key += step) {
      if (!see(codes[key] - kValues)) break;
    }
    return;
  }
  for (; left > 0 && see((codes[key] - kValues) ^ (codes[other] - kValues)); --left) {
    key += step;
    other += other_step;
  }
}

i64 weight_of(const Vec& x, const Vec& weights) {
  return std::inner_product(x.begin(), x.end(), weights.begin(), i64{0});
}

}  // namespace

Evaluator::Evaluator(const Rules& rules, Play play, const Layout& layout)
    : store_(layout),
      lister_(std::visit([&](const auto& game) { return lister_of(game, store_); }, rules)),
      play_(play) {
  const auto* lattice = std::get_if<FiniteRules>(&rules);
  // A rule has all its options searched, so that no cycle escapes notice.
  stops_at_a_win_ = lattice != nullptr && !play.grundy;
  if (lattice == nullptr) {
    const auto& rule = std::get<PositionRule>(rules);
    NIMBIT_ASSERT(!rule.adds_values() || (play.grundy && !play.misere));
    written_ = rule.options.size();
    return;
  }
  NIMBIT_ASSERT(!lattice->weights.empty());
  written_ = lattice->moves.size();
  weights_ = lattice->weights;
  shifts_.emplace(*lattice, layout.box);
  for (const Vec& x : lattice->defeated) {
    if (const u64 key = store_.key_of(x); key != kUnknown) store_.set(key, kNoOption);
  }
}

void Evaluator::fill(const Vec& box, const Deadline& deadline, const Pause& pause) {
  NIMBIT_ASSERT(!weights_.empty() || box == store_.layout().box);
  u64 next_pause = kOptionsBetweenPauses;
  const Pause pause_if_due = [&](double share) {
    if (options_seen_ < next_pause) return;
    next_pause = options_seen_ + kOptionsBetweenPauses;
    pause(share);
  };
  if (sweep_levels(box, deadline, pause_if_due)) return;
  const u64 cells = cell_at(corner_of(box), box) + 1;
  const u64 longest = std::clamp<u64>(kKeysInAColumn / (written_ + 1), 1, Column::kLongest);
  Column column{.step = Vec(box.size())};
  column.step.back() = 1;
  for (u64 cell = 0, done = 0; cell < cells; cell += done) {
    column.start = position_at(cell, box);
    column.first_key = store_.key_of(column.start);
    // A lattice game's column is a line. A column that was cut short is followed by a short one.
    const u64 room =
        weights_.empty() ? cells - cell : static_cast<u64>(box.back() - column.start.back());
    column.count = std::min({room, longest, swept_.groups.empty() ? longest : done + done / 8 + 1});
    done = sweep(column, true, deadline);
    pause_if_due(static_cast<double>(cell + done) / static_cast<double>(cells));
  }
}

// Every move of a lattice game lowers the weight. So this takes the store's whole array in the
// order of weight, up to that of the box's corner, with columns along the two longest axes. It
// returns false at once unless that is likely to beat a search.
bool Evaluator::sweep_levels(const Vec& box, const Deadline& deadline, const Pause& pause) {
  const Vec& sizes = store_.layout().box;
  if (weights_.size() < 2 || !store_.layout().is_dense || sizes == box ||
      volume(sizes) > tuning::kMostSweptPerWantedCell * volume(box) ||
      std::ranges::max(weights_) > tuning::kHeaviestSweptAxis)
    return false;
  Vec others = sizes;
  const auto take_longest = [&] {
    const auto longest = std::ranges::max_element(others);
    *longest = 0;
    return static_cast<std::size_t>(longest - others.begin());
  };
  const std::size_t up = take_longest();
  const std::size_t down = take_longest();
  others[up] = others[down] = 1;
  const i64 top = weight_of(corner_of(box), weights_);
  if (static_cast<double>(top) * volume(others) > volume(box) / 4) return false;

  const i64 common = std::gcd(weights_[up], weights_[down]);
  const i64 rise = weights_[down] / common;
  const i64 fall = weights_[up] / common;
  const Vec strides = strides_of(sizes);
  const i64 longest = std::clamp<i64>(kKeysInAColumn / (written_ + 1), 1, Column::kLongest);
  Column column{.stride = static_cast<u64>(rise * strides[up] - fall * strides[down]),
                .step = Vec(sizes.size())};
  column.step[up] = rise;
  column.step[down] = -fall;
  const auto shifted = [offsets = shifts_.value().offsets()](std::size_t, u64 key, auto visit) {
    for (const u64 offset : offsets) visit(key - offset);
  };
  for (i64 level = 0; level <= top; ++level) {
    for_each_cell(others, [&](const Vec& rest) {
      const i64 left = level - weight_of(rest, weights_);
      if (left < 0 || left % common != 0) return;
      Vec& x = column.start = rest;
      x[up] = std::max<i64>(0, (left - weights_[down] * sizes[down]) / weights_[up]);
      while ((left - weights_[up] * x[up]) % weights_[down] != 0) ++x[up];
      x[down] = (left - weights_[up] * x[up]) / weights_[down];
      while (x[down] >= 0 && x[up] < sizes[up]) {
        i64 count = 1;
        if (x[down] < sizes[down]) {
          count = std::min({longest, x[down] / fall + 1, (sizes[up] - 1 - x[up]) / rise + 1});
          column.first_key = store_.key_of(x);
          const i64 inside = suits_bits() ? shifts_->length_in_interior(column) : 0;
          if (suits_bits()) count = std::min(count, inside > 0 ? inside : kPositionsAtAnEdge);
          column.count = static_cast<std::size_t>(count);
          if (inside > 0) deadline.tick(column.count * (written_ + 1));
          if (inside == 0 || settle_in_bits(column, 0, false, shifted) < column.count)
            sweep(column, false, deadline);
        }
        x[up] += count * rise;
        x[down] -= count * fall;
      }
    });
    pause(static_cast<double>(level + 1) / static_cast<double>(top + 1));
  }
  return true;
}

// Returns how many positions of the column it has dealt with. Without `searches`, a position stays
// unknown if an option is. In a sweep by levels, play from the box never reaches such a position.
std::size_t Evaluator::sweep(const Column& column, bool searches, const Deadline& deadline) {
  std::size_t i = 0;
  while (i < column.count && store_.load(column.key(i)) != kUnknown) ++i;
  if (i == column.count) return i;
  lister_->list(column, deadline, swept_);
  const Layout& layout = store_.layout();
  const bool in_bits = suits_bits() && swept_.groups.empty() && swept_.stays_in_box;
  const auto listed = [keys = std::span(swept_.singles), pitch = column.count](std::size_t place,
                                                                               u64, auto visit) {
    for (; place < keys.size(); place += pitch) visit(keys[place]);
  };
  for (; (i = in_bits ? settle_in_bits(column, i, searches, listed) : i) < swept_.count; ++i) {
    const u64 key = column.key(i);
    pending_.clear();
    if (weights_.empty() && layout.is_dense) known_below_ = key;
    if (store_.load(key) == kUnknown && !settle(key, swept_, i) && searches) search(key, deadline);
  }
  return swept_.count;
}

bool Evaluator::suits_bits() const {
  const Layout& layout = store_.layout();
  return layout.is_dense && layout.code_bytes() == 1 &&
         (!play_.grundy || layout.largest_value + kValues < 63);
}

// Settles the positions from `first` on, with the codes of the options as the bits of a word.
// options(i, key, visit) visits the keys of the options of position i. Returns the first position
// that has no option or needs a search, or else the column's end.
template <class Options>
std::size_t Evaluator::settle_in_bits(const Column& column, std::size_t first, bool searches,
                                      Options options) {
  u8* const codes = store_.bytes();
  const std::size_t count = column.count;
  const u64 stride = column.stride;
  const bool grundy = play_.grundy;
  std::size_t i = first;
  u64 settled = 0;
  for (u64 key = column.key(i); i < count && codes[key] == kUnknown; ++i, key += stride) {
    u64 bits = 1 << kNoOption;
    options(i, key, [&](u64 option) { bits |= u64{1} << codes[option] % 64; });
    const bool waits = (bits >> kUnknown & 1) != 0;
    if ((waits && searches) || bits == 1 << kNoOption) break;
    if (waits) continue;
    ++settled;
    codes[key] =
        static_cast<u8>(grundy ? lowest_bit(~(bits + 1)) : kCodeOfP - (bits >> kCodeOfP & 1));
  }
  known_ += settled;
  options_seen_ += (i - first) * written_;
  return i;
}

// Stores the code of position i, whose key this is, if the options that are known decide it.
// Otherwise it adds the unknown options to pending_, and returns false.
bool Evaluator::settle(u64 key, const OptionKeys& keys, std::size_t i) {
  std::size_t members = keys.singles.size() / keys.pitch;
  for (const OptionKeys::Group& group : keys.groups) members += group.ends[i + 1] - group.ends[i];
  options_seen_ += members + 1;
  for (std::size_t place = i; place < keys.runs.size(); place += keys.pitch) {
    members += keys.runs[place].count;
    options_seen_ += keys.runs[place].count / 8;  // each takes an eighth of the time
  }
  // No value past the number of options can change their mex.
  const u64 beyond = members + 2;
  if (seen_.size() <= beyond) seen_.resize(2 * beyond);
  u64* const seen = seen_.data();
  const u64 scan = ++scan_;
  const std::size_t waiting = pending_.size();
  bool has_option = false;
  for_each_key(keys, i, known_below_, [&](u64 first, u64 second) {
    const u64 code = store_.load(first);
    if (code == kNoOption) return true;
    const u64 other = second == kValues ? kValues : store_.load(second);
    if (code == kUnknown || other == kUnknown) {
      if (code == kUnknown && (first != key || second != kValues)) pending_.push_back(first);
      if (other == kUnknown) pending_.push_back(second);
      return true;
    }
    has_option = true;
    seen[std::min((code - kValues) ^ (other - kValues), beyond)] = scan;
    return !(stops_at_a_win_ && code == kCodeOfP);
  });
  for (std::size_t place = i; place < keys.runs.size(); place += keys.pitch) {
    const OptionKeys::Run& run = keys.runs[place];
    if (run.count == 0 || run.greatest >= known_below_) continue;
    has_option = true;
    store_.visit_array([=, grundy = play_.grundy](const auto* codes) {
      const auto mark = [=](u64 cell) {
        seen[std::min(cell, beyond)] = scan;
        return true;
      };
      if (grundy) return for_each_cell_of(run, codes, mark);
      if (seen[as_cell(Outcome::kP)] == scan) return;
      for_each_cell_of(run, codes,
                       [=](u64 cell) { return cell != as_cell(Outcome::kP) || !mark(cell); });
    });
  }
  const bool has_win = !play_.grundy && seen[as_cell(Outcome::kP)] == scan;
  if (stops_at_a_win_ && has_win) pending_.resize(waiting);
  if (pending_.size() > waiting) return false;
  u64 value = has_win || (play_.misere && !has_option) ? 1 : 0;
  while (play_.grundy && seen[value] == scan) ++value;
  store_.set(key, kValues + value_to_cell(value, play_.grundy));
  ++known_;
  return true;
}

void Evaluator::list_options(u64 key, const Deadline& deadline) {
  NIMBIT_ASSERT(key >= Store::kFirstCell);
  store_.find_position(single_.first_key = key, single_.start);
  lister_->list(single_, deadline, searched_);
}

void Evaluator::search(u64 root, const Deadline& deadline) {
  pending_.assign(1, root);
  path_.clear();
  while (!pending_.empty()) {
    const std::size_t top = pending_.size() - 1;
    const u64 key = pending_[top];
    if (!path_.empty() && path_.back() == top) path_.pop_back();
    if (store_.load(key) == kUnknown) {
      list_options(key, deadline);
      if (!settle(key, searched_, 0)) {
        // The least option goes first, since its own options are the likeliest to be known.
        std::sort(pending_.begin() + static_cast<i64>(top) + 1, pending_.end(), std::greater{});
        path_.push_back(top);
        require_progress();
        continue;
      }
    }
    pending_.pop_back();
    if (!stops_at_a_win_ || path_.empty() || store_.load(key) != kCodeOfP) continue;
    pending_.resize(path_.back() + 1);
    store_.set(pending_.back(), kCodeOfN);
    ++known_;
  }
}

// A search that meets a cycle goes round it for ever, so Floyd's test finds the cycle on its path.
void Evaluator::require_progress() const {
  constexpr std::size_t kMostShown = 6;
  const auto key_at = [&](std::size_t depth) { return pending_[path_[depth]]; };
  const auto name_at = [&](std::size_t depth) {
    return describe_position(store_.position_of(key_at(depth)));
  };
  const std::size_t last = path_.size() - 1;
  if (last > 0 && key_at(last) == key_at(last / 2)) {
    std::size_t first = last - 1;
    while (key_at(first) != key_at(last)) --first;
    std::string cycle;
    for (std::size_t depth = first; depth < std::min(last, first + kMostShown); ++depth)
      cycle += name_at(depth) + " -> ";
    throw BadRule(fmt::format("play need not end, since it has the cycle {}{}{}", cycle,
                              last - first > kMostShown ? "... -> " : "", name_at(last)),
                  "add a condition that breaks it");
  }
  if (pending_.size() < 1 << 20) return;
  const double cells = store_.layout().is_dense ? volume(store_.layout().box) : 0;
  const auto play = [&] {
    return fmt::format("play from {}, which reaches {} in {} moves,", name_at(0), name_at(last),
                       last);
  };
  if (weights_.empty() && static_cast<double>(last) > cells + kLongestPath)
    throw Refusal(play() + " may never end", "the limit is 2^22 moves more than a table has cells");
  if (pending_.size() >> 20 != path_.back() >> 20)
    require_memory(32 * static_cast<double>(pending_.size()), play(), "see that play ends");
}

u32 Evaluator::table_cell(const Vec& x, const Deadline& deadline) {
  const u64 key = store_.key_of(x);
  if (store_.load(key) == kUnknown) search(key, deadline);
  return static_cast<u32>(minus_or_zero(store_.load(key), u64{kValues}));
}

Outcome Evaluator::outcome(const Vec& x, const Deadline& deadline) {
  return p_if(cell_to_value(table_cell(x, deadline), play_.grundy) == 0);
}

void Evaluator::for_each_option(const Vec& x, u64 cell,
                                const std::function<void(std::vector<Vec>)>& visit) {
  NIMBIT_ASSERT(weights_.empty() && known(x));
  const u64 key = store_.key_of(x);
  list_options(key, Deadline());
  for_each_key(searched_, 0, 0, [&](u64 first, u64 second) {
    if (first == kNoOption || first == key ||
        ((store_.load(first) - kValues) ^ (store_.load(second) - kValues)) != cell)
      return true;
    std::vector<Vec> parts{store_.position_of(first)};
    if (second != kValues) parts.push_back(store_.position_of(second));
    visit(std::move(parts));
    return true;
  });
}

std::optional<u32> Evaluator::known(const Vec& x) const {
  const u64 code = store_.load(store_.key_of(x));
  return code < kValues ? std::nullopt : std::optional(static_cast<u32>(code - kValues));
}

}  // namespace nimbit::general
