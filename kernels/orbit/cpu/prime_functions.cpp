#include "kernels/orbit/cpu/prime_functions.hpp"

#include "kernels/orbit/cpu/class_primes.hpp"
#include "kernels/orbit/cpu/power_queue.hpp"

#define HWY_TARGET_INCLUDE "kernels/orbit/cpu/prime_functions.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {

// Writes the rows whose count lies from `least` to `most`, and returns how many. `out` may be the
// list itself. Whole vectors are read and written, so what follows the list has to be rows too.
std::size_t keep_rows(RowList rows, const u32* counts, u32 least, u32 most, u32* out) {
  std::size_t kept = 0;
  for (std::size_t i = 0; i < rows.size(); i += hn::Lanes(kInts)) {
    const Ints row = hn::LoadU(kInts, rows.data() + i);
    const auto places = hn::BitCast(hn::RebindToSigned<decltype(kInts)>(), row);
    const Ints excess = hn::Sub(hn::GatherIndex(kInts, counts, places), hn::Set(kInts, least));
    const u32 bits = bits_of(kInts, hn::Eq(hn::Min(excess, hn::Set(kInts, most - least)), excess));
    kept += store_chosen(row, bits & static_cast<u32>(low_bits(rows.size() - i)), out + kept);
  }
  return kept;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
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

RowList PrimeFunctions::keep(RowList rows, u32 least, u32 most, Column<u32>& out) const {
  return std::span(out).first(
      NIMBIT_SIMD(keep_rows)(rows, test_counts_.data(), least, most, out.data()));
}

// Pass j takes the j-th exponent of each row that is left, so the exponents of a pass are about
// equally long, and the tests that fail most often come first. The last exponents are short, and
// share a pass of their own.
RowList PrimeFunctions::drop_primitive(Bases bases, TestedPrimes batch, RowList rows) {
  const auto run_pass = [&](RowList tested, auto exponent_of) {
    for (std::size_t test = 0; test < tested.size(); ++test) {
      const u32 row = tested[test];
      moduli_[test] = batch.primes[row];
      exponents_[test] = exponent_of(batch.ranks[row]);
      if (bases.each != nullptr) bases_[test] = bases.each[row];
    }
    const std::size_t units = find_unit_powers(
        bases.each != nullptr ? Bases(bases_.data()) : bases, Units::kOneOrMinusOne,
        std::span(moduli_).first(tested.size()), exponents_.data(), units_.data());
    for (const u32 test : std::span(units_).first(units)) test_counts_[tested[test]] = 0;
  };
  const PrimeExponents& tests = batch.tests;
  for (const u32 row : rows) test_counts_[row] = std::max(tests.count(batch.ranks[row]), 1U);
  RowList left = rows;
  for (u32 place = 0; !left.empty(); ++place) {
    left = keep(left, place + 2, kMostOddPrimesInAWord, tested_);
    run_pass(left, [column = tests.column(place)](u64 rank) { return column[rank]; });
  }
  // If n is a power of 2, the exponent 1 stands in: a primitive root is neither 1 nor -1.
  run_pass(keep(rows, 1, kMostOddPrimesInAWord, tested_), [&](u64 rank) {
    return tests.count(rank) == 0 ? 1 : tests.column(tests.count(rank) - 1)[rank];
  });
  return keep(rows, 0, 0, open_);
}

// Each round tries the next candidate of each prime that is still open. In a residue class, the
// first candidates are often the same for all.
void PrimeFunctions::find_roots(TestedPrimes batch, RowList rows, Values& out) {
  static const RootCandidates kCandidates;
  for (const u32 row : rows) {
    candidates_[row] = kCandidates(batch.primes[row]);
    roots_[row] = 0;
  }
  for (RowList open(open_.begin(), std::ranges::copy(rows, open_.begin()).out); !open.empty();) {
    i64 differences = 0;
    for (const u32 row : open) {
      const u32 bits = candidates_[row];
      const u32 last = std::max(static_cast<u32>(roots_[row]), kLastTabled);
      roots_[row] = bits != 0 ? lowest_bit(bits) : next_nonsquare(last, batch.primes[row]);
      candidates_[row] = bits & (bits - 1);
      differences |= roots_[row] ^ roots_[open[0]];
    }
    const Bases bases = differences == 0 ? Bases(Base(roots_[open[0]])) : Bases(roots_.data());
    open = drop_primitive(bases, batch, open);
  }
  out.gather(reinterpret_cast<const u64*>(roots_.data()), rows);
}

void PrimeFunctions::answer(PrimeCall call, TestedPrimes batch, RowList rows, Values& out) {
  if (call.operation != Operation::kEqual) {
    u64* orders = moduli_.data();
    find_orders(call.base, batch, rows, orders);
    for (const u32 row : call.operation == Operation::kIndex ? rows : RowList())
      orders[row] = orders[row] == 0 ? 0 : divide_words(batch.primes[row] - 1, orders[row]);
    return out.gather(orders, rows);
  }
  // The class often settles the Jacobi symbol for all its primes.
  const bool is_settled = symbol_period(batch.tests.wheel(), call.base) == 1;
  const bool first_is_nonsquare = jacobi(call.base, batch.primes[0]) == -1;
  std::size_t count = 0;
  for (const u32 row : rows) {
    test_counts_[row] = 0;
    if (is_settled ? first_is_nonsquare : jacobi(call.base, batch.primes[row]) == -1)
      open_[count++] = row;
  }
  drop_primitive(call.base, batch, std::span(open_).first(count));
  std::ranges::transform(rows, out.make_narrow(rows.size()),
                         [&](u32 row) { return test_counts_[row] != 0 ? 1 : 0; });
}

void PrimeFunctions::find_orders(Base base, TestedPrimes batch, RowList rows, u64* orders) {
  PowerQueue queue(base);
  queue.begin(orders);
  for (const u32 row : rows) queue.start(row, batch.primes[row]);
  for (const u32 row : rows) test_counts_[row] = batch.tests.count(batch.ranks[row]);
  RowList left(open_.begin(), std::ranges::copy(rows, open_.begin()).out);
  for (u32 place = 0; !left.empty(); ++place) {
    left = keep(left, place + 1, kMostOddPrimesInAWord, open_);
    for (const u32 row : left) {
      const u64 prime = batch.primes[row];
      const u64 exponent = batch.tests.column(place)[batch.ranks[row]];
      queue.add(row, prime, divide_words(prime / 2, exponent), 2 * exponent);
    }
  }
  queue.finish();
}

}  // namespace nimbit::cpu
#endif
