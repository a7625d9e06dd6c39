// What nimbit's functions throw of their own, besides std::bad_alloc.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include "values.hpp"

namespace nimbit {

// what() is one line: the cause and then, after a semicolon, the hint if there is one. A word in
// backquotes, such as `budget`, is the name of an option.
class NIMBIT_API Error : public std::runtime_error {
 public:
  // The numbers are the program's exit codes.
  enum class Kind : std::uint8_t { kWrongValue = 1, kRefused, kMachineFailed, kUndecided };

  Error(Kind kind, const std::string& cause, const std::string& hint = "")
      : std::runtime_error(hint.empty() ? cause : cause + "; " + hint),
        kind_(kind),
        hint_length_(static_cast<std::uint32_t>(hint.size())) {}

  [[nodiscard]] Kind kind() const { return kind_; }

  // What the caller can do about the error. It may be empty.
  [[nodiscard]] std::string_view hint() const {
    const std::string_view message = what();
    return message.substr(message.size() < hint_length_ ? 0 : message.size() - hint_length_);
  }

 private:
  Kind kind_;
  std::uint32_t hint_length_;
};

// The job has ended because it was asked to, through Settings::stop or Destination::stop().
class NIMBIT_API Stopped : public Error {
 public:
  Stopped() : Error(Kind::kUndecided, "the job was stopped") {}
};

}  // namespace nimbit
