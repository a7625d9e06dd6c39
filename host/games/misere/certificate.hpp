// A misere quotient as a file, which anyone can have proved again (docs/formats.md).
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "host/games/certificate/reproved.hpp"
#include "host/games/misere/checker.hpp"

namespace nimbit::misere {

// `for_all_heaps` needs a quotient whose heaps prove a period.
std::string certificate_of(const CheckedQuotient& quotient, bool for_all_heaps);

// Proves a parsed certificate of the method quotient again. Its cases are the heaps.
Reproved check_quotient(const nlohmann::json& file, const Deadline& deadline);

}  // namespace nimbit::misere
