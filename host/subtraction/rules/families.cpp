#include "host/subtraction/rules/families.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kEntry = "the move's entry";
constexpr u64 kHighestPower = 64;

[[noreturn]] void refuse(std::string_view text, std::string_view problem) {
  throw Refusal(fmt::format("{} {} {}", kEntry, in_quotes(text), problem));
}

// Adds one term to `sum`: a product of numbers and powers of k, as in 3k^2 or k*k*5.
void add_term(std::string_view text, std::string_view term, Polynomial& sum, const Warn& warn) {
  u128 coefficient = 1;
  u64 power = 0;
  const bool has_k = term.find('k') != std::string_view::npos;
  if (has_k && term.find('-') != std::string_view::npos) {
    refuse(text, "has a negative coefficient; start from the next k, as in \"1 2k+1\" for 2k-1");
  }
  for (const std::string_view factor : has_k ? split(term, "*") : std::vector{term}) {
    const std::size_t k = factor.find('k');
    const std::string_view before = trim(factor.substr(0, k));
    if (k != std::string_view::npos) {
      const std::string_view after = trim(factor.substr(k + 1));
      if (before.ends_with('^'))
        refuse(text, "is not a polynomial; for B^k from B^0, write powers:B");
      if (before.find('^') != std::string_view::npos) {
        warn(fmt::format(
            "{} {} is read as ({})*k, not as a power with k in its exponent; write {}*k "
            "to say so, or powers:B for those",
            kEntry, in_quotes(text), before, before));
      }
      if (!after.empty() && !after.starts_with('^')) {
        refuse(text, "is not a polynomial in k; write one as 3k+1 or 2k^2+k");
      }
      power +=
          after.empty() ? 1 : parse_number(after.substr(1), "the power of k", {0, kHighestPower});
    }
    if (k == std::string_view::npos || !before.empty()) coefficient *= parse_number(before, kEntry);
    if (coefficient > kMaxU64) refuse(text, "has a coefficient past the limit of 2^64-1");
  }
  if (power > kHighestPower) refuse(text, "has a power of k past the limit of 64");
  sum.resize(std::max(sum.size(), power + 1));
  if (coefficient + sum[power] > kMaxU64)
    refuse(text, "has a coefficient past the limit of 2^64-1");
  sum[power] += low_word(coefficient);
}

// The terms below 2^64 of a sequence that grows at least geometrically, from 1.
template <class Next>
MoveSet growing_from_one(Next next) {
  MoveSet game{1, {}};
  game.unlisted = true;
  for (u128 term = 1; term <= kMaxU64; term = next(term)) game.moves.push_back({low_word(term)});
  return game;
}

MoveSet nim(std::size_t heaps) {
  MoveSet game{heaps, {}};
  for (std::size_t heap = 0; heap < heaps; ++heap)
    game.families.emplace_back().entries[heap] = {0, 1};
  return game;
}

MoveSet one_heap(const Polynomial& polynomial, u64 divisor = 1) {
  return {1, {}, {Family{{polynomial}, divisor}}};
}

}  // namespace

bool is_listed(std::string_view word, std::string_view names) {
  const auto stem = [](std::string_view name) { return name.substr(0, name.find(':')); };
  return std::ranges::count(split(names, ","), stem(word), stem) > 0;
}

bool mentions_a_game(std::string_view text) {
  const std::string lower = lower_case(text);
  return lower.find_first_not_of("k,*+() ") == std::string::npos ||
         std::ranges::any_of(split(lower, " \t,;\"()"), [](std::string_view word) {
           return is_listed(word, kSubtractionGameNames) || is_among(word, kOtherGameNames);
         });
}

Polynomial parse_polynomial(std::string_view text, const Warn& warn) {
  Polynomial sum;
  if (text.find('k') == std::string_view::npos) {
    sum.push_back(parse_number(text, kEntry));
  } else {
    for (std::size_t start = 0, end = 0; end <= text.size(); ++end) {
      // The plus sign in 1e+6 does not separate terms.
      const bool exponent = end > 0 && (text[end - 1] == 'e' || text[end - 1] == 'E');
      if (end < text.size() && (text[end] != '+' || exponent)) continue;
      add_term(text, trim(text.substr(start, end - start)), sum, warn);
      start = end + 1;
    }
  }
  while (!sum.empty() && sum.back() == 0) sum.pop_back();
  return sum;
}

std::optional<MoveSet> named_game(std::string_view word) {
  if (word == "squares") return one_heap({0, 0, 1});
  if (word == "cubes") return one_heap({0, 0, 0, 1});
  if (word == "triangular") return one_heap({0, 1, 1}, 2);
  if (word == "primes") return MoveSet{.dimensions = 1, .moves = {}, .primes = true};
  if (word == "fibonacci") {
    return growing_from_one(
        [before = u128{1}](u128 term) mutable { return term + std::exchange(before, term); });
  }
  if (word == "factorials")
    return growing_from_one([n = u64{1}](u128 term) mutable { return term * ++n; });
  const std::string_view parameter = word.substr(word.find(':') + 1);
  if (word.starts_with("powers:")) {
    const u64 base = parse_number(parameter, "the base of powers:B", {2, kMaxU64});
    return growing_from_one([base](u128 term) { return term * base; });
  }
  if (word.starts_with("nim:")) {
    return nim(parse_number(parameter, "the number of heaps in nim:D", {1, kMaxDimensions}));
  }
  if (word != "wythoff") return std::nullopt;
  MoveSet game = nim(2);
  game.families.push_back({{Polynomial{0, 1}, Polynomial{0, 1}}});
  return game;
}

}  // namespace nimbit
