#include "host/games/misere/certificate.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/games/certificate/stored.hpp"
#include "host/games/misere/quotient.hpp"

namespace nimbit::misere {
namespace {

using namespace stored;

Json write_elements(std::span<const Element> elements) {
  return write_vector({elements.begin(), elements.end()});
}

std::vector<Element> read_elements(const Json& list) {
  return read_list(list, [](const Json& text) {
    const i64 element = read_number(text);
    require(element >= 0 && element < i64{kLargestOrder}, "names an element that cannot exist");
    return static_cast<Element>(element);
  });
}

// The moves of a subtraction game are a code too, which may be longer than users may write one.
HeapRules read_rules(const std::string& name) {
  constexpr std::string_view kOctal = "octal:0.";
  if (name.starts_with(kOctal) &&
      name.find_first_not_of("03", kOctal.size()) == std::string::npos) {
    HeapRules rules{.code = {0}};
    for (const char digit : name.substr(kOctal.size()))
      rules.code.push_back(static_cast<u8>(digit - '0'));
    return rules;
  }
  try {
    if (const auto rules = parse_heap_game(name)) return *rules;
  } catch (const Refusal& refusal) {
    require(false, fmt::format("has no proper game: {}", refusal.what()));
  }
  throw Mismatch("the certificate names no heap game");
}

// A preperiod below `least_preperiod` is written as that number.
Json write_all(const CheckedQuotient& quotient, bool for_all_heaps, u128 least_preperiod = 0) {
  const Monoid& monoid = quotient.monoid();
  const Presentation presentation(monoid);
  const auto period = for_all_heaps ? period_of(quotient) : std::nullopt;
  require(period.has_value() == for_all_heaps, "claims all heaps, and its images prove no period");
  std::string outcomes;
  for (const bool is_p : monoid.is_p) outcomes += is_p ? 'P' : 'N';
  HeapRules rules = quotient.rules();
  if (!for_all_heaps && rules.code.size() > kLongestOctalCode + 1)
    rules.code.resize(quotient.images().size());
  return {{"game", rules.name()},
          {"method", "quotient"},
          {"proved", for_all_heaps},
          {"strategy",
           {{"times", write_list(monoid.times, write_elements)},
            {"outcomes", outcomes},
            {"images", write_elements(quotient.images())}}},
          {"order", std::to_string(monoid.order())},
          {"p_classes", std::to_string(presentation.p_portion.size())},
          {"presentation", presentation.text},
          {"p_portion", presentation.p_portion},
          {"period", period ? Json(fmt::to_string(period->period)) : Json()},
          {"preperiod",
           period ? Json(fmt::to_string(std::max(period->preperiod, least_preperiod))) : Json()}};
}

}  // namespace

std::string certificate_of(const CheckedQuotient& quotient, bool for_all_heaps) {
  return text_of(write_all(quotient, for_all_heaps));
}

Reproved check_quotient(const Json& file, const Deadline& deadline) {
  const Json& strategy = file.at("strategy");
  Monoid monoid{read_list(strategy.at("times"), read_elements), {}};
  for (const char outcome : strategy.at("outcomes").get_ref<const std::string&>())
    monoid.is_p.push_back(outcome == 'P');
  const std::vector<Element> images = read_elements(strategy.at("images"));
  require(!images.empty() && images.size() <= kLargestHeap + 1, "has no heap, or too many");
  const CheckedQuotient quotient(read_rules(file.at("game")), std::move(monoid), images, deadline);
  const bool for_all_heaps = file.at("proved");
  // Release 0.1 wrote the preperiod 0 as 1, which is a preperiod too.
  const bool starts_at_one = file.contains("preperiod") && file.at("preperiod") == "1";
  compare(file, write_all(quotient, for_all_heaps, starts_at_one ? 1 : 0));
  const std::string heaps =
      for_all_heaps ? "" : fmt::format(" of up to {} beans", images.size() - 1);
  return {.scope = fmt::format("all sums of heaps{} in {}, misere", heaps,
                               abridged(quotient.rules().name())),
          .cases = images.size(),
          .remark = "proved again"};
}

}  // namespace nimbit::misere
