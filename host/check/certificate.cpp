#include "host/check/certificate.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/games/certificate/stored.hpp"
#include "host/games/misere/certificate.hpp"
#include "host/games/strategy/findings.hpp"

namespace nimbit {
namespace {

Reproved check_by_method(const stored::Json& file, const Deadline& deadline) {
  const std::string method = file.at("method");
  if (is_among(method, "squarefree periodic polyhedral sectors"))
    return lattice::check_strategy(file, deadline);
  if (method == "quotient") return misere::check_quotient(file, deadline);
  throw Refusal(fmt::format("the certificate has the method {}, which this nimbit does not know",
                            in_quotes(method)),
                "correct it, or upgrade nimbit");
}

}  // namespace

Reproved prove_again(std::string_view json, const Deadline& deadline) {
  Reproved reproved{};
  stored::open(json, [&](const stored::Json& file) { reproved = check_by_method(file, deadline); });
  return reproved;
}

}  // namespace nimbit
