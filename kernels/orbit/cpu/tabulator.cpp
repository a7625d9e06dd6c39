#include "kernels/orbit/cpu/tabulator.hpp"

#include <numeric>
#include <utility>

#include "kernels/numbers/cpu/trial_division.hpp"
#include "kernels/orbit/cosets.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/tabulator.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

// The compiler turns the plain loops into vector code for each SIMD level.
HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

template <StatKind kKind>
HWY_INLINE void fill_as(const DescribedRows& rows, u64* HWY_RESTRICT out) {
  const std::size_t count = rows.count;
  for (std::size_t i = 0; i < count; ++i)
    out[i] = narrow_statistic({kKind}, rows.moduli[i], rows.order(i), rows.totients(i));
}

// The kinds that take no division get a loop of their own.
HWY_FLATTEN void fill_values(Stat stat, const DescribedRows& rows, u64* HWY_RESTRICT out) {
  switch (stat.kind) {
    case StatKind::kOrder:
      return fill_as<StatKind::kOrder>(rows, out);
    case StatKind::kPeriod:
      return fill_as<StatKind::kPeriod>(rows, out);
    case StatKind::kSteps:
      return fill_as<StatKind::kSteps>(rows, out);
    case StatKind::kCycle:
      return fill_as<StatKind::kCycle>(rows, out);
    case StatKind::kArgument:
      return fill_as<StatKind::kArgument>(rows, out);
    default:
      for (std::size_t i = 0; i < rows.count; ++i)
        out[i] = narrow_statistic(stat, rows.moduli[i], rows.order(i), rows.totients(i));
  }
}

// For fewer than 2^32 values, whose halves can be summed without a carry.
void add_values(std::span<const u64> keys, const u64* values, StatTotal& total) {
  u64 lows = 0;
  u64 highs = 0;
  u64 max = 0;
  for (const u64 value : std::span(values, keys.size())) {
    lows += value & kMaxU32;
    highs += value >> 32;
    max = std::max(max, value);
  }
  u64 argmax = kMaxU64;
  if (max >= total.max()) {
    for (std::size_t i = 0; i < keys.size(); ++i)
      argmax = std::min(argmax, keys[i] | (values[i] == max ? 0 : kMaxU64));
  }
  const u128 sum = lows + (u128{highs} << 32);
  total = total + StatTotal{low_word(sum), high_word(sum), 0, max, 0, argmax};
}

void fill_arguments(Progression arguments, Window ranks, Moduli moduli, DescribedRows& rows) {
  for (u64 i = 0, key = arguments.at(ranks.first); i < ranks.count; ++i, key += arguments.step) {
    rows.keys[i] = key;
    rows.moduli[i] = moduli.at(key);
  }
  rows.count = ranks.count;
}

// Adds up the keys, and says whether any of the windows holds one. There are at most three.
bool scan_keys(std::span<const u64> keys, std::span<const Window> windows, u64& sum) {
  std::array<Window, 3> parts{};
  std::ranges::copy(windows, parts.begin());
  u64 total = 0;
  u64 any = 0;
  for (const u64 key : keys) {
    total += key;
    for (const Window part : parts) any |= part.holds(key) ? 1U : 0U;
  }
  sum += total;
  return any != 0;
}

// Lists the rows whose keys lie in the window, and returns how many.
u32 find_rows(const DescribedRows& rows, Window window, u32* found) {
  u32 count = 0;
  for (u32 i = 0, end = static_cast<u32>(rows.count); i < end;
       i += static_cast<u32>(hn::Lanes(kWords))) {
    const Words place = hn::Sub(load_words(&rows.keys[i]), hn::Set(kWords, window.first));
    u32 bits = bits_of(kWords, hn::Lt(place, hn::Set(kWords, window.count)));
    for (; bits != 0 && i + lowest_bit(bits) < end; bits &= bits - 1)
      found[count++] = i + lowest_bit(bits);
  }
  return count;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {
namespace {

// The least positive primitive root of n, or 0 if there is none.
u64 least_root(u64 n, bool is_known_prime) {
  const TrialPrimes trial = ByLanes::first_primes();
  const CyclicGroup group = CyclicGroup::of<ByLanes>(n, is_known_prime, trial);
  if (group.size == 0) return n <= 4 ? n - 1 : 0;
  std::array<u64, kMostOddPrimesInAWord> exponents{};
  std::size_t count = 0;
  for_each_prime_factor<ByLanes>(odd_part(group.size), trial, [&](OddDivisor<u64> q) {
    exponents.at(count++) = q.quotient(group.size);
  });
  for (u32 g = group.next_candidate(1);; g = group.next_candidate(g)) {
    const WordRing<u64> ring(group.odd_modulus(), g);
    const auto gives_one = [&](u64 exponent) { return ring.is_unit_power(exponent); };
    if (std::ranges::none_of(std::span(exponents).first(count), gives_one)) return g;
  }
}

}  // namespace

// Unless keys are skipped, every key has a row, whose place is known before it comes.
void Tabulator::begin(Window chunk, std::span<const Window> kept) {
  chunk_ = chunk;
  units_.begin(chunk);
  kept_.assign(kept.begin(), kept.end());
  totals_ = {0, std::vector<StatTotal>(job_.stats.size())};
  seen_ = key_sum_ = failure_ = 0;
  batch_.count = 0;
  if (job_.skips_keys()) return rows_.keys.clear();
  u64 count = 0;
  for (const Window part : kept) count += part.count;
  rows_.keys.resize(count);
  u64* key = rows_.keys.data();
  for (const Window part : kept) {
    std::iota(key, key + part.count, part.first);
    key += part.count;
  }
  passed_.assign(job_.query.filter ? count : 0, 0);
  job_.fit_columns(rows_);
}

void Tabulator::add_undescribed(Window arguments) {
  const Window ranks = job_.plan.progression.ranks(arguments);
  for (u64 done = 0; done < ranks.count; done += DescribedRows::kFull) {
    const Window part{ranks.first + done, std::min<u64>(ranks.count - done, DescribedRows::kFull)};
    NIMBIT_SIMD(fill_arguments)(job_.plan.progression, part, job_.moduli, batch_);
    flush();
  }
}

void Tabulator::flush() {
  if (batch_.count == 0) return;
  seen_ += batch_.count;
  sums_.clear();
  const bool keeps_any =
      NIMBIT_SIMD(scan_keys)({batch_.keys.data(), batch_.count}, kept_, key_sum_);
  if (job_.query.filter) drop_filtered();
  moved_ = 0;
  if (keeps_any) place_kept_rows();
  for (std::size_t s = 0; batch_.count > 0 && s < job_.stats.size(); ++s) tabulate(s);
  count_marks({batch_.keys.data(), batch_.count}, chunk_, totals_.tally);
  totals_.count += std::exchange(batch_.count, 0);
}

void Tabulator::drop_filtered() {
  const RowList passing = evaluate(job_.query.filter.value().steps).find(false, passing_);
  const std::size_t count = passing.size();
  const auto close_up = [&](auto& numbers) {
    for (std::size_t row = 0; row < count; ++row) numbers[row] = numbers[passing[row]];
  };
  if (count == batch_.count) return;
  close_up(batch_.keys);
  batch_.count = count;
  if (job_.stats.empty()) return;
  close_up(batch_.moduli);
  if (batch_.tests != nullptr) close_up(batch_.ranks);
  for (auto* numbers : {&batch_.cycles, &batch_.twos}) close_up(*numbers);
  if (job_.needs_totients()) close_up(batch_.phis);
  if (job_.needs_sums()) close_up(batch_.psis);
  if (batch_.has_cosets) close_up(batch_.cosets);
  if (!sums_.empty()) close_up(sums_);
}

void Tabulator::place_kept_rows() {
  const u64* keys = batch_.keys.data();
  u64 before = 0;
  for (const Window part : kept_) {
    auto count = static_cast<u32>(batch_.count);
    if (part == chunk_) {
      std::iota(from_.begin(), from_.begin() + count, 0);
    } else {
      count = NIMBIT_SIMD(find_rows)(batch_, part, &from_[moved_]);
    }
    for (std::size_t i = moved_; !job_.skips_keys() && i < moved_ + count; ++i)
      to_[i] = before + keys[from_[i]] - part.first;
    moved_ += count;
    before += part.count;
  }
  if (!job_.skips_keys()) {
    for (u32 i = 0; job_.query.filter && i < moved_; ++i) passed_[to_[i]] = 1;
    return;
  }
  const std::size_t first = rows_.keys.size();
  rows_.keys.resize(first + moved_);
  for (std::size_t i = 0; i < moved_; ++i) rows_.keys[to_[i] = first + i] = keys[from_[i]];
  job_.fit_columns(rows_);
}

// A sum is never 0, so that marks the ones that are still unknown.
void Tabulator::find_sums(RowList rows) {
  sums_.resize(batch_.count);
  for (const u32 i : rows) {
    if (sums_[i] != 0) continue;
    sums_[i] = closed_sum(batch_.moduli[i] / 2 + 1, batch_.order(i), batch_.totients(i));
    if (sums_[i] == 0) walker_.add(batch_.moduli[i], 0, batch_.order(i).period(), &sums_[i]);
  }
  walker_.finish();
}

i128 Tabulator::value_of(Stat stat, std::size_t row) {
  const u64 n = batch_.moduli[row];
  if (stat.needs_cosets() && batch_.has_cosets) return batch_.cosets[row];
  if (!job_.computes_alone(stat)) {
    u128 counted = stat.needs_sum() ? sums_[row] : 0;
    if (stat.needs_cosets()) counted = cosets_of_prime(batch_.order(row), n);
    return statistic(stat, n, batch_.order(row), batch_.totients(row), counted);
  }
  if (stat.needs_units() && sieves_units_) {
    const UnitGroup group = units_.describe(batch_.keys[row]);
    return stat.kind == StatKind::kOmega ? group.omega : group.lambda();
  }
  const TrialPrimes trial = ByLanes::first_primes();
  if (stat.needs_cosets()) {
    std::array<CosetFactor, CosetFactor::kMostInAWord> factors{};
    return count_cosets<ByLanes>(n, job_.moduli.base, trial,
                                 [&](u32 i) -> CosetFactor& { return factors.at(i); });
  }
  if (stat.kind == StatKind::kRoot) return least_root(n, job_.selects());
  return statistic_alone<ByLanes>(stat, n, job_.moduli.base, trial);
}

const u64* Tabulator::plain_values(Stat stat) {
  if (stat.kind == StatKind::kModulus) return batch_.moduli.data();
  if (stat.needs_cosets() && batch_.has_cosets) return batch_.cosets.data();
  if (stat.wide() || stat.needs_cosets() || job_.computes_alone(stat)) return nullptr;
  NIMBIT_SIMD(fill_values)(stat, batch_, values_.data());
  return values_.data();
}

void Tabulator::load(Stat stat, RowList rows, Values& out) {
  const bool wants_most = stat.kind == StatKind::kModulus || 2 * rows.size() >= batch_.count;
  if (const u64* plain = wants_most ? plain_values(stat) : nullptr) return out.gather(plain, rows);
  if (stat.kind == StatKind::kRoot && batch_.tests != nullptr)
    return primes_->find_roots(batch_.tested_primes(), rows, out);
  if (stat.needs_sum()) find_sums(rows);
  out.generate(rows.size(), [&](std::size_t i) { return value_of(stat, rows[i]); });
}

const Values& Tabulator::evaluate(FormulaView formula) {
  const std::vector<Stat>& inputs = job_.query.inputs;
  const auto load_input = [&](u32 input, RowList rows, Values& out) {
    load(inputs[input], rows, out);
  };
  const auto shortcut = [&](FormulaView part, RowList rows, Values& out) {
    const auto call = batch_.tests != nullptr ? PrimeCall::of(part, inputs) : std::nullopt;
    if (call) primes_->answer(*call, batch_.tested_primes(), rows, out);
    return call.has_value();
  };
  const Values& values = evaluator_.run(formula, batch_.count, load_input, shortcut);
  for (std::size_t i = 0; !values.is_narrow() && i < values.size(); ++i) {
    if (values[i] == kFailure && (failure_ == 0 || batch_.keys[i] < failure_))
      failure_ = batch_.keys[i];
  }
  return values;
}

void Tabulator::tabulate(std::size_t s) {
  const Stat stat = job_.stats[s];
  StatTotal& total = totals_.stats[s];
  const auto record = [&](const auto& values) {
    for (u32 i = 0; i < moved_; ++i) rows_.columns[s].set(to_[i], values[from_[i]]);
    for (std::size_t i = 0; job_.query.tallies && i < batch_.count; ++i)
      totals_.tally.add(values[i]);
  };
  const u64* words = plain_values(stat);
  if (words == nullptr) {
    constexpr FormulaStep kItself{.operation = Operation::kName};
    const Values& values =
        stat.kind == StatKind::kFormula
            ? evaluate(job_.query.formulas[stat.index].steps)
            : evaluator_.run({&kItself, 1}, batch_.count,
                             [&](u32, RowList rows, Values& out) { load(stat, rows, out); });
    words = values.words();
    if (words == nullptr) {
      for (std::size_t i = 0; i < values.size(); ++i)
        total = total + StatTotal::of(batch_.keys[i], values[i]);
      return record(values);
    }
  }
  NIMBIT_SIMD(add_values)({batch_.keys.data(), batch_.count}, words, total);
  record(words);
}

// Most parts hold no mark, and then all their rows count for the same one.
void Tabulator::count_marks(std::span<const u64> keys, Window part, Histogram& tally) const {
  if (job_.query.marks.empty()) return;
  const Window marks = job_.query.marks_within(part);
  if (marks.count == 0) return tally.add(marks.first, keys.size());
  for (const u64 key : keys)
    tally.add(marks.first + marks_below(&job_.query.marks[marks.first], marks.count, key));
}

u64 Tabulator::finish() {
  flush();
  if (job_.skips_keys()) {
    sort_rows();
    return failure_;
  }
  // No sample would show a row that a method left out or made twice.
  const u64 key_sum = low_word((u128{chunk_.first} + chunk_.last()) * chunk_.count / 2);
  if (seen_ != chunk_.count || key_sum_ != key_sum)
    throw std::logic_error("a sweep did not visit each argument of a chunk once");
  if (job_.query.filter) rows_.keep_flagged(passed_);
  return failure_;
}

void Tabulator::sort_rows() {
  job_.fit_columns(rows_);
  if (std::ranges::is_sorted(rows_.keys)) return;
  std::vector<u32> order(rows_.keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](u32 row) { return rows_.keys[row]; });
  const auto permute = [&](std::vector<u64>& numbers) {
    const std::vector<u64> old = numbers;
    for (std::size_t row = 0; row < old.size(); ++row) numbers[row] = old[order[row]];
  };
  permute(rows_.keys);
  for (Column& column : rows_.columns) {
    permute(column.low);
    permute(column.high);
  }
}

RowTotals Tabulator::totals(Window part) const {
  if (part == chunk_) return totals_;
  const auto [first, end] = rows_.within(part);
  RowTotals totals{end - first, std::vector<StatTotal>(job_.stats.size())};
  for (std::size_t s = 0; first < end && s < job_.stats.size(); ++s) {
    const Column& column = rows_.columns[s];
    for (std::size_t row = first; job_.query.tallies && row < end; ++row)
      totals.tally.add(column[row]);
    if (column.high.empty()) {
      NIMBIT_SIMD(add_values)
      ({&rows_.keys[first], end - first}, &column.low[first], totals.stats[s]);
      continue;
    }
    for (std::size_t row = first; row < end; ++row)
      totals.stats[s] = totals.stats[s] + StatTotal::of(rows_.keys[row], column[row]);
  }
  count_marks(std::span(rows_.keys).subspan(first, end - first), part, totals.tally);
  return totals;
}

void Tabulator::rows(Window part, Rows& out) const {
  const auto copy = [range = rows_.within(part)](const auto& from, std::vector<u64>& to) {
    to.clear();
    if (!from.empty()) to.assign(from.data() + range.first, from.data() + range.second);
  };
  copy(rows_.keys, out.keys);
  out.columns.resize(rows_.columns.size());
  for (std::size_t s = 0; s < rows_.columns.size(); ++s) {
    copy(rows_.columns[s].low, out.columns[s].low);
    copy(rows_.columns[s].high, out.columns[s].high);
  }
}

}  // namespace nimbit::cpu
#endif
