#include "host/reference/lattice.hpp"

#include <algorithm>

namespace nimbit::reference {

LatticeGame::LatticeGame(std::vector<Position> rules, const std::vector<Position>& defeated,
                         bool misere, bool grundy)
    : rules_(std::move(rules)),
      defeated_(defeated.begin(), defeated.end()),
      misere_(misere),
      grundy_(grundy) {}

std::vector<LatticeGame::Position> LatticeGame::options(const Position& position) const {
  std::vector<Position> found;
  for (const Position& rule : rules_) {
    Position option = position;
    for (std::size_t i = 0; i < option.size(); ++i) option[i] -= rule[i];
    if (std::ranges::min(option) >= 0 && !defeated_.contains(option)) {
      found.push_back(std::move(option));
    }
  }
  return found;
}

std::optional<LatticeGame::Value> LatticeGame::from_options(const Position& position,
                                                            const Lookup& lookup) const {
  const std::vector<Position> next = options(position);
  if (next.empty()) return misere_ == grundy_ ? 1 : 0;
  std::set<Value> values;
  bool complete = true;
  for (const Position& option : next) {
    const std::optional<Value> value = lookup(option);
    if (value) values.insert(*value);
    complete = complete && value;
  }
  if (!grundy_ && values.contains(1)) return 0;
  if (!complete) return std::nullopt;
  if (!grundy_) return 1;
  Value missing = 0;
  while (values.contains(missing)) ++missing;
  return missing;
}

LatticeGame::Value LatticeGame::value(const Position& position) {
  if (defeated_.contains(position)) return 0;
  // Play can last longer than the call stack is deep.
  std::vector<Position> waiting{position};
  while (!values_.contains(position)) {
    const Position current = waiting.back();
    Position lacking;
    const auto found = from_options(current, [&](const Position& option) -> std::optional<Value> {
      const auto known = values_.find(option);
      if (known != values_.end()) return known->second;
      lacking = option;
      return std::nullopt;
    });
    if (found) {
      values_[current] = *found;
      waiting.pop_back();
    } else {
      waiting.push_back(lacking);
    }
  }
  return values_.at(position);
}

}  // namespace nimbit::reference
