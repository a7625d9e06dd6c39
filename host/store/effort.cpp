#include "host/store/effort.hpp"

#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/store/record.hpp"

namespace nimbit {

Effort& Effort::operator+=(const Effort& more) {
  cpu_milliseconds += more.cpu_milliseconds;
  verified += more.verified;
  backends |= more.backends;
  is_complete = is_complete && more.is_complete;
  return *this;
}

std::string Effort::text() const {
  return fmt::format("{:020} {:020} {:02}{:d}", cpu_milliseconds, verified, backends, is_complete);
}

Effort Effort::parse(std::string_view text) {
  const auto number = [&](std::size_t place, std::size_t digits) {
    const auto found =
        text.size() == kTextLength ? plain_number<u64>(text.substr(place, digits)) : std::nullopt;
    if (!found) throw Damaged("has a garbled record of its work");
    return *found;
  };
  return {.cpu_milliseconds = number(0, 20),
          .verified = number(21, 20),
          .backends = number(42, 2),
          .is_complete = number(44, 1) == 1};
}

std::string Effort::in_words() const {
  std::vector<std::string_view> names;
  for (const Backend backend : {Backend::kCuda, Backend::kCpu, Backend::kReference}) {
    if ((backends >> static_cast<u8>(backend) & 1) != 0) names.emplace_back(name_of(backend));
  }
  if (names.empty()) return "the work was not recorded";
  return fmt::format("{} values verified; {:.2f} CPU seconds; back ends: {}{}", verified,
                     static_cast<double>(cpu_milliseconds) / 1000, fmt::join(names, ", "),
                     is_complete ? "" : "; some earlier work was not recorded");
}

}  // namespace nimbit
