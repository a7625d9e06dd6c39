// A game whose options are written as expressions in the position, one position at a time. Every
// value of every variable is tried.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace nimbit::reference {

// A value is a Grundy value, or without `grundy` 1 for P and 0 for N.
struct RuleGame {
  using Numbers = std::vector<std::int64_t>;
  using Value = std::uint32_t;
  using Lookup = std::function<std::optional<Value>(const Numbers& position)>;

  // Takes the entries of a position and then the variables. It gives none for a fraction.
  using Function = std::function<std::optional<std::int64_t>(const Numbers&)>;

  struct Part {
    bool is_nim_heap = false;
    std::vector<Function> entries{};
  };

  struct Family {
    std::vector<Part> parts{};                                // of a sum
    Function condition{};                                     // may be empty
    Numbers firsts{};                                         // the first value of each variable
    std::function<Numbers(const Numbers& position)> lasts{};  // no option has a later value
  };

  // A sum of positions and of one Nim heap.
  struct Option {
    std::vector<Numbers> positions{};
    std::uint64_t nim_heap = 0;
  };

  [[nodiscard]] std::vector<Option> options(const Numbers& position) const;

  // Derives a value from those of the options. Returns none if `lookup` lacks one of them.
  [[nodiscard]] std::optional<Value> from_options(const Numbers& position,
                                                  const Lookup& lookup) const;

  std::vector<Family> families{};
  bool misere = false;
  bool grundy = false;  // sums and Nim heaps require `grundy` without `misere`
};

}  // namespace nimbit::reference
