#include "kernels/orbit/cpu/prime_functions.hpp"

#include "kernels/numbers/cpu/powers.hpp"
#include "kernels/orbit/cpu/power_queue.hpp"

namespace nimbit::cpu {
namespace {

// The candidates for a root up to here come from tables.
constexpr u32 kLastTabled = 30;

// Bit g of the result says whether the part of g that these primes make up is no square modulo an
// odd prime above g. By quadratic reciprocity, that depends on a residue of the prime.
template <u32... kPrimes>
class Nonsquares {
 public:
  Nonsquares() {
    for (const u32 q : {kPrimes...}) {
      u32 with_odd_power = 0;
      for (u32 power = q; power <= kLastTabled; power *= q) {
        for (u32 g = power; g <= kLastTabled; g += power) with_odd_power ^= 1U << g;
      }
      for (u32 odd = 1; odd < kPeriod; odd += 2)
        table_.at(odd / 2) ^= jacobi_symbol(q, odd) == -1 ? with_odd_power : 0;
    }
  }

  u32 operator()(u64 prime) const { return table_[prime / 2 % (kPeriod / 2)]; }

 private:
  static constexpr u32 kPeriod = (4 * ... * kPrimes);

  std::array<u32, kPeriod / 2> table_{};
};

// Bit g is set if g is worth a test: it is no square, and no cube either.
class RootCandidates {
 public:
  u32 operator()(u64 prime) const {
    constexpr u32 kCubes = 1U << 8 | 1U << 27;
    return (first_(prime) ^ second_(prime) ^ third_(prime) ^ fourth_(prime)) & ~kCubes;
  }

 private:
  Nonsquares<2, 3, 5, 7> first_;
  Nonsquares<11, 13> second_;
  Nonsquares<17, 19> third_;
  Nonsquares<23, 29> fourth_;
};

}  // namespace

std::optional<PrimeCall> PrimeCall::of(FormulaView part, std::span<const Stat> inputs) {
  using enum Operation;
  const Operation operation = part.back().operation;
  if (operation == kEqual) {
    const u32 side = is_number(operand_of(part, 0), 1) ? 1 : 0;
    if (!is_number(operand_of(part, 1 - side), 1)) return std::nullopt;
    part = operand_of(part, side);
  }
  const Operation called = part.back().operation;
  if ((called != kIndex && (called != kOrder || operation == kEqual)) || part.size() != 4 ||
      part[2].operation != kName || inputs[part[2].input].kind != StatKind::kModulus)
    return std::nullopt;
  const auto fits = [](const FormulaStep& step) {
    return step.operation == kNumber && step.number != kFailure && size_of(step.number) >> 63 == 0;
  };
  if (!fits(part[0]) || !fits(part[1])) return std::nullopt;
  const i128 common = common_divisor(part[0].number, part[1].number);
  return PrimeCall{
      .operation = operation,
      .base{static_cast<i64>(part[0].number / common), static_cast<u64>(part[1].number / common)}};
}

bool PrimeCall::is_in(FormulaView formula, std::span<const Stat> inputs) {
  for (std::size_t end = 1; end <= formula.size(); ++end) {
    if (of(formula.first(end).last(formula[end - 1].size), inputs)) return true;
  }
  return false;
}

bool PrimeFunctions::serves(const SweepJob& job) {
  const Query& query = job.query;
  const auto has_root = [](std::span<const Stat> stats) {
    return std::ranges::count(stats, StatKind::kRoot, &Stat::kind) > 0;
  };
  const auto has_call = [&](const Formula& formula) {
    return PrimeCall::is_in(formula.steps, query.inputs);
  };
  return job.sieves_primes() && !query.factors_late &&
         (has_root(job.stats) || has_root(query.inputs) ||
          std::ranges::any_of(query.formulas, has_call) ||
          (query.filter && has_call(*query.filter)));
}

// Pass j takes the j-th exponent of each trial that is left, so the exponents of a pass are about
// equally long, and the tests that fail most often come first. The last exponents are short, and
// share a pass of their own.
void PrimeFunctions::keep_primitive(Base base, const i64* bases, const PrimeExponents& tests) {
  u64* moduli = room_for(moduli_, trials_.size());
  u64* exponents = room_for(exponents_, trials_.size());
  i64* own_bases = room_for(bases_, trials_.size());
  u32* found = room_for(found_, trials_.size());
  const auto pass = [&](auto exponent_of) {
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      moduli[i] = trials_[i].prime;
      exponents[i] = exponent_of(trials_[i].rank);
      if (bases != nullptr) own_bases[i] = bases[trials_[i].place];
    }
    const std::size_t units =
        find_unit_powers(bases != nullptr ? Bases(own_bases) : Bases(base), Units::kOneOrMinusOne,
                         {moduli, trials_.size()}, exponents, found);
    for (std::size_t i = units; i-- > 0;) {
      failed_.push_back(std::exchange(trials_[found[i]], trials_.back()));
      trials_.pop_back();
    }
  };
  failed_.clear();
  last_trials_.resize(trials_.size() + 1);
  std::size_t waiting = 0;
  for (u32 place = 0; !trials_.empty(); ++place) {
    std::size_t kept = 0;
    for (const Trial trial : trials_) {
      const std::size_t has_more = place + 1 < tests.count(trial.rank) ? 1 : 0;
      trials_[kept] = last_trials_[waiting] = trial;
      kept += has_more;
      waiting += 1 - has_more;
    }
    trials_.resize(kept);
    pass([&](u32 rank) { return tests.at(rank, place); });
  }
  last_trials_.resize(waiting);
  std::swap(trials_, last_trials_);
  // If n is a power of 2, the exponent 1 stands in: a primitive root is neither 1 nor -1.
  pass(
      [&](u32 rank) { return tests.count(rank) == 0 ? 1 : tests.at(rank, tests.count(rank) - 1); });
}

// Each round tries the next candidate of each prime that is still open.
void PrimeFunctions::find_roots(TestedPrimes batch, RowList rows, Values& out) {
  static const RootCandidates kCandidates;
  i64* roots = out.make_narrow(rows.size());
  nonsquares_.resize(rows.size());
  trials_.resize(rows.size());
  for (u32 i = 0; i < rows.size(); ++i) {
    trials_[i] = batch.trial(rows, i);
    nonsquares_[i] = kCandidates(trials_[i].prime);
    roots[i] = 0;
  }
  while (!trials_.empty()) {
    for (const Trial trial : trials_) {
      u32& candidates = nonsquares_[trial.place];
      i64& g = roots[trial.place];
      g = candidates != 0 ? lowest_bit(candidates)
                          : next_nonsquare(std::max(static_cast<u32>(g), kLastTabled), trial.prime);
      candidates &= candidates - 1;
    }
    keep_primitive({}, roots, batch.tests);
    std::swap(trials_, failed_);
  }
}

void PrimeFunctions::answer(PrimeCall call, TestedPrimes batch, RowList rows, Values& out) {
  trials_.resize(rows.size() + 1);
  std::size_t count = 0;
  for (u32 i = 0; i < rows.size(); ++i) {
    trials_[count] = batch.trial(rows, i);
    count += call.operation != Operation::kEqual || jacobi(call.base, trials_[count].prime) == -1
                 ? 1U
                 : 0U;
  }
  trials_.resize(count);
  if (call.operation == Operation::kEqual) {
    keep_primitive(call.base, nullptr, batch.tests);
    out.fill(rows.size(), 0);
    i64* truths = out.make_narrow(rows.size());
    for (const Trial trial : trials_) truths[trial.place] = 1;
    return;
  }
  u64* orders = room_for(moduli_, count);
  find_orders(call.base, batch.tests, orders);
  out.generate(count, [&](std::size_t i) {
    const bool as_it_is = call.operation == Operation::kOrder || orders[i] == 0;
    return as_it_is ? orders[i] : divide_words(trials_[i].prime - 1, orders[i]);
  });
}

void PrimeFunctions::find_orders(Base base, const PrimeExponents& tests, u64* orders) {
  PowerQueue queue(base);
  queue.begin(orders);
  for (const Trial trial : trials_) queue.start(trial.place, trial.prime);
  for (u32 place = 0; place < kMostOddPrimesInAWord; ++place) {
    for (const Trial trial : trials_) {
      if (place >= tests.count(trial.rank)) continue;
      const u64 exponent = tests.at(trial.rank, place);
      queue.add(trial.place, trial.prime, divide_words(trial.prime / 2, exponent), 2 * exponent);
    }
  }
  queue.finish();
}

}  // namespace nimbit::cpu
