// XXH3 of 64 bits, as 16 hexadecimal digits. It guards against damage, not against forgery.
#pragma once

#include <memory>
#include <string>
#include <string_view>

struct XXH3_state_s;

namespace nimbit {

class Checksum {
 public:
  Checksum();

  static std::string of(std::string_view data);

  void add(std::string_view data);

  [[nodiscard]] std::string text() const;  // of all the data added so far

 private:
  std::unique_ptr<XXH3_state_s, void (*)(XXH3_state_s*)> state_;
};

}  // namespace nimbit
