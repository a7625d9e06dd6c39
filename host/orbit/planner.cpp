#include "host/orbit/planner.hpp"

#include "host/base/parser.hpp"

namespace nimbit {
namespace {

// Whether the condition is one of these, perhaps with the two sides of == exchanged.
bool is_one_of(ExpressionView condition, std::initializer_list<std::string_view> texts) {
  const auto same = [](ExpressionView a, ExpressionView b) {
    return std::ranges::equal(a, b, [](const ExpressionNode& x, const ExpressionNode& y) {
      return x.operation == y.operation && x.number == y.number && x.name == y.name;
    });
  };
  return std::ranges::any_of(texts, [&](std::string_view text) {
    const Expression known = parse_expression(text, {.has_names = true});
    if (same(condition, known)) return true;
    return condition.back().operation == Operation::kEqual &&
           known.back().operation == Operation::kEqual &&
           same(operands(condition).first, operands(known).second) &&
           same(operands(condition).second, operands(known).first);
  });
}

void narrow_selection(Moduli& moduli, std::vector<ExpressionView>& conditions) {
  const auto take = [&](std::initializer_list<std::string_view> texts) {
    return std::erase_if(conditions, [&](ExpressionView one) { return is_one_of(one, texts); }) > 0;
  };
  if (moduli.of_orbits && moduli.selection == Subset::kAll && take({"full", "full==1"}))
    moduli.selection = Subset::kFull;
  if (moduli.selection == Subset::kFull) return;
  if (take({"prime", "prime==1", "isprime(N)"})) moduli.selection = Subset::kPrimes;
  if (moduli.selection == Subset::kPrimes && take({"index==1", "order==N-1", "order==phi"}))
    moduli.selection = Subset::kPrimitive;
}

// The value of an expression without names, unless it has none.
std::optional<mpz_class> constant_of(ExpressionView expression) {
  if (has_names(expression)) return std::nullopt;
  try {
    return evaluate(expression, row_arithmetic({}));
  } catch (const BadExpression&) {
    return std::nullopt;
  }
}

// The b of order(b) or index(b), if the expression is one of these with a constant b.
std::optional<Base> base_in(ExpressionView expression) {
  const Operation operation = expression.back().operation;
  if (operation != Operation::kOrder && operation != Operation::kIndex) return std::nullopt;
  const auto above = constant_of(operand_of(expression, 0));
  const auto below = constant_of(operand_of(expression, 1));
  if (!above || !below || operand_of(expression, 2).back().name != "N") return std::nullopt;
  if (abs(*above) >> 63 != 0 || *below <= 0 || *below >> 63 != 0 || gcd(*above, *below) != 1)
    return std::nullopt;
  return Base(above->get_si(), below->get_ui());
}

constexpr u32 kMayFail = 128;

// A bound on the bits of the expression's value; kMayFail or more if it may fail on some row.
// NOLINTNEXTLINE(misc-no-recursion)
u32 value_bits(ExpressionView expression) {
  using enum Operation;
  if (const auto constant = constant_of(expression))
    return static_cast<u32>(mpz_sizeinbase(constant->get_mpz_t(), 2));
  const ExpressionNode& top = expression.back();
  if (base_in(expression)) return 64;
  if (top.operation == kName) return top.name == "sum" || top.name == "go" ? 122 : 64;
  if (top.operation == kNot || top.operation == kNegate || top.operation == kAbs)
    return value_bits(expression.first(expression.size() - 1));
  if (operands_of(top.operation) != 2) return kMayFail;
  const auto [left, right] = operands(expression);
  const auto [fewer, more] = std::minmax({value_bits(left), value_bits(right)});
  if (more >= kMayFail) return kMayFail;
  if (top.operation >= kEqual && top.operation <= kOr) return 1;
  if (top.operation == kMultiply) return fewer + more;
  if (top.operation == kModulo || top.operation == kFloorDivide)
    return constant_of(right).value_or(0) != 0 ? more : kMayFail;
  const std::array kNeverFail{kAdd, kSubtract, kGcd, kMin, kMax};
  return std::ranges::count(kNeverFail, top.operation) > 0 ? more + 1 : kMayFail;
}

// Whether the expression is a linear function of the sweep's argument.
// NOLINTNEXTLINE(misc-no-recursion)
bool is_linear(ExpressionView expression) {
  using enum Operation;
  const ExpressionNode& top = expression.back();
  if (top.operation == kName) return top.name == "N" || top.name == "m";
  if (top.operation != kAdd && top.operation != kSubtract && top.operation != kMultiply)
    return !has_names(expression);
  const auto [left, right] = operands(expression);
  return is_linear(left) && is_linear(right) &&
         (top.operation != kMultiply || !has_names(left) || !has_names(right));
}

class FilterPlanner {
 public:
  explicit FilterPlanner(SweepJob& job)
      : moduli_(job.moduli), on_primes_(job.selects()), plan_(job.plan) {}

  void read(ExpressionView condition) {
    if (on_primes_ && is_one_of(condition, {"order%2==1", "order%2!=0", "order%2"}) &&
        try_adopt_base(moduli_.base))
      plan_.has_odd_order = true;
    if (condition.back().operation != Operation::kEqual) return;
    auto [left, right] = operands(condition);
    if (has_names(right)) std::swap(left, right);
    if (const auto value = constant_of(right); value && value->fits_ulong_p())
      read_equation(left, value->get_ui());
  }

  void finish() {
    const Progression keys = plan_.progression;
    if (keys.step > FilterPlan::kLongestSievedStep) plan_.one_by_one = true;
    if (!on_primes_ || plan_.listed) return;
    // The only prime among multiples of a number is that number.
    const u64 common =
        std::gcd(keys.residue == 0 && moduli_.of_orbits ? 1 : moduli_.at(keys.residue), keys.step);
    if (common > 1) list({moduli_.of_orbits ? common / 2 + 1 : common});
  }

 private:
  void read_equation(ExpressionView side, u64 value) {
    const ExpressionNode& top = side.back();
    if (top.operation == Operation::kModulo) return read_congruence(side, value);
    if (value == 0 || value >> 63 != 0) return;
    const std::optional<Base> own_base = base_in(side);
    const Base base = own_base.value_or(moduli_.base);
    std::string_view name = top.name;
    if (own_base) name = top.operation == Operation::kOrder ? "order" : "index";
    if (name == "order" || name == "period") {
      const u64 multiple = name == "period" ? 2 * value : value;
      // The period modulo the prime 2 is 1, and all other primes are 1 modulo 2.
      if ((on_primes_ && !require_one_modulo(value == 1 ? 1 : multiple)) || !try_adopt_base(base))
        return;
      plan_.order_multiple = multiple;
      plan_.takes_minus_one = name == "period";
    } else if (on_primes_ && (name == "index" || name == "cosets" || name == "coaches")) {
      if (value % 2 == 1 && name != "coaches") plan_.nonsquares.push_back(base);
      if (require_one_modulo(name == "coaches" ? 2 * value : value) && value > 1 &&
          try_adopt_base(base))
        plan_.index_divisor = std::max(plan_.index_divisor, value);
    }
  }

  // The plan bounds the order of one base, the first that it learns of.
  bool try_adopt_base(Base base) {
    if (!plan_.bounds_order()) plan_.base = base;
    return plan_.base == base;
  }

  void read_congruence(ExpressionView remainder, u64 value) {
    const ExpressionView dividend = operands(remainder).first;
    const mpz_class modulus = constant_of(operands(remainder).second).value_or(0);
    if (!is_linear(dividend) || modulus <= 0 || !modulus.fits_ulong_p()) return;
    require(modulus.get_ui(), [&](const mpz_class& key) -> mpz_class {
      return evaluate(dividend, {.value_of =
                                     [&](const std::string& name) {
                                       return name == "N" ? modulus_at(key) : key;
                                     }}) -
             value;
    });
  }

  [[nodiscard]] mpz_class modulus_at(const mpz_class& key) const {
    return moduli_.of_orbits ? mpz_class(2 * key - 1) : key;
  }

  bool require_one_modulo(u64 modulus) {
    return require(modulus, [&](const mpz_class& key) -> mpz_class { return modulus_at(key) - 1; });
  }

  // Keeps the candidates at which a linear function is a multiple of the modulus. Does nothing and
  // returns false if their step would not fit a word.
  template <class Linear>
  bool require(u64 modulus, Linear function) {
    const auto reduced = [=](const mpz_class& x) { return mpz_fdiv_ui(x.get_mpz_t(), modulus); };
    Progression& keys = plan_.progression;
    const mpz_class start = function(keys.residue);
    const auto ranks = solve_congruence(
        reduced(function(mpz_class(keys.residue) + keys.step) - start), reduced(start), modulus);
    if (!ranks) {
      list({});
      return true;
    }
    if (high_word(u128{keys.step} * ranks->step) != 0) return false;
    keys = {.step = keys.step * ranks->step, .residue = keys.at(ranks->residue)};
    return true;
  }

  void list(std::vector<u64> keys) {
    plan_.listed = std::make_shared<const std::vector<u64>>(std::move(keys));
    plan_.one_by_one = true;
  }

  Moduli moduli_;
  bool on_primes_;
  FilterPlan& plan_;
};

}  // namespace

void plan_filter(SweepJob& job, std::vector<ExpressionView>& conditions) {
  narrow_selection(job.moduli, conditions);
  if (job.list) return;
  FilterPlanner planner(job);
  for (const ExpressionView condition : conditions) {
    if (value_bits(condition) >= kMayFail) break;
    planner.read(condition);
  }
  planner.finish();
}

}  // namespace nimbit
