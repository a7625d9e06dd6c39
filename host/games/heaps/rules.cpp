#include "host/games/heaps/rules.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

HeapRules octal(std::string_view text) {
  const auto refuse = [&](std::string_view problem) {
    throw Refusal(fmt::format("the octal code {} {}", in_quotes(text), problem));
  };
  const auto halves = split(text, ".");
  if (halves.size() > 2 || (halves.size() == 1 && text != "4") ||
      text.find_first_not_of("01234567.") != std::string_view::npos) {
    refuse("is not a point and digits from 0 to 7; write one as octal:0.77");
  }
  if (!halves[0].empty() && halves[0] != "0" && halves[0] != "4") {
    refuse("must have 0 or 4 before the point: a move that takes nothing can only split");
  }
  HeapRules rules{.code = {halves[0] == "4" ? kLeavesTwoHeaps : u8{0}}};
  for (const char digit : halves.size() == 2 ? halves[1] : "") {
    rules.code.push_back(static_cast<u8>(digit - '0'));
  }
  while (!rules.code.empty() && rules.code.back() == 0) rules.code.pop_back();
  if (rules.code.empty()) refuse("allows no move; give it a digit other than 0");
  if (rules.code.size() > kLongestOctalCode + 1) {
    refuse(fmt::format("is too long; the limit is {} digits", kLongestOctalCode));
  }
  return rules;
}

u128 options_of(const HeapRules& rules, u64 heap) {
  u128 count = 0;
  for (u64 taken = 0; taken < rules.code.size() && taken <= heap; ++taken) {
    const u8 digit = rules.code[taken];
    const u64 rest = heap - taken;
    if ((digit & (rest == 0 ? kLeavesNothing : kLeavesOneHeap)) != 0) ++count;
    if ((digit & kLeavesTwoHeaps) != 0) count += minus_or_zero(rest, rules.unequal ? 1 : 0) / 2;
  }
  return count;
}

}  // namespace

bool HeapRules::splits() const {
  return std::ranges::any_of(code, [](u8 digit) { return (digit & kLeavesTwoHeaps) != 0; });
}

std::string HeapRules::name() const {
  if (mark != 0) return fmt::format("mark:{}", mark);
  if (unequal) return "grundy";
  return fmt::format("octal:{}.{}", code.at(0), fmt::join(std::span(code).subspan(1), ""));
}

u128 HeapRules::most_options(u64 size) const {
  const u64 last = minus_or_zero(size, 1);
  if (mark != 0) return last > mark ? mark : std::min(last, mark - 1);
  // A larger heap has at least as many options, except for a move that takes a whole heap.
  u128 most = options_of(*this, last);
  for (u64 heap = 0; heap < std::min<u64>(code.size(), last); ++heap) {
    most = std::max(most, options_of(*this, heap));
  }
  return most;
}

std::optional<HeapRules> parse_heap_game(std::string_view text) {
  const std::string lower = lower_case(trim(text));
  if (lower == "kayles") return octal("0.77");
  if (lower == "dawson-chess") return octal("0.137");
  if (lower == "dawson-kayles") return octal("0.07");
  if (lower == "grundy") return HeapRules{.code = {kLeavesTwoHeaps}, .unequal = true};
  const std::size_t colon = std::min(lower.find(':'), lower.size());
  const std::string_view name = trim(std::string_view(lower).substr(0, colon));
  if (name != "mark" && name != "octal") return std::nullopt;
  if (colon == lower.size()) {
    throw Refusal(fmt::format("the game {} lacks its parameter", in_quotes(text)),
                  "write mark:2 or octal:0.77");
  }
  const std::string_view parameter = trim(std::string_view(lower).substr(colon + 1));
  if (name == "octal") return octal(parameter);
  return HeapRules{.mark = parse_number(parameter, "the T of mark:T", {2, kMaxU64})};
}

}  // namespace nimbit
