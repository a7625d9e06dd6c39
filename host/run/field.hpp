// One number of a summary. A key such as "period.sum" stands in a nested JSON object.
#pragma once

#include <optional>
#include <string>

namespace nimbit {

struct Field {
  std::string key;
  std::optional<std::string> number;  // none: null
};

}  // namespace nimbit
