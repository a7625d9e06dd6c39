#include "host/reference/rule.hpp"

#include <set>

namespace nimbit::reference {
namespace {

std::optional<RuleGame::Option> member_of(const RuleGame::Family& family,
                                          const RuleGame::Numbers& inputs) {
  if (family.condition && family.condition(inputs).value_or(0) == 0) return std::nullopt;
  RuleGame::Option option;
  for (const RuleGame::Part& part : family.parts) {
    RuleGame::Numbers entries;
    for (const RuleGame::Function& entry : part.entries) {
      entries.push_back(entry(inputs).value_or(-1));
      if (entries.back() < 0) return std::nullopt;
    }
    if (part.is_nim_heap) {
      option.nim_heap ^= static_cast<std::uint64_t>(entries[0]);
    } else {
      option.positions.push_back(entries);
    }
  }
  return option;
}

}  // namespace

std::vector<RuleGame::Option> RuleGame::options(const Numbers& position) const {
  std::vector<Option> found;
  for (const Family& family : families) {
    const Numbers lasts = family.lasts(position);
    Numbers inputs = position;
    inputs.insert(inputs.end(), family.firsts.begin(), family.firsts.end());
    for (bool goes_on = true; goes_on;) {
      const std::optional<Option> option = member_of(family, inputs);
      if (option && (option->nim_heap != 0 || option->positions != std::vector<Numbers>{position}))
        found.push_back(*option);
      // The variables count as the digits of a number do.
      goes_on = false;
      for (std::size_t i = 0; i < lasts.size() && !goes_on; ++i) {
        std::int64_t& variable = inputs[position.size() + i];
        goes_on = variable < lasts[i];
        variable = goes_on ? variable + 1 : family.firsts[i];
      }
    }
  }
  return found;
}

std::optional<RuleGame::Value> RuleGame::from_options(const Numbers& position,
                                                      const Lookup& lookup) const {
  std::set<std::uint64_t> values;
  for (const Option& option : options(position)) {
    std::uint64_t sum = option.nim_heap;
    for (const Numbers& part : option.positions) {
      const std::optional<Value> value = lookup(part);
      if (!value) return std::nullopt;
      sum ^= *value;
    }
    values.insert(sum);
  }
  if (values.empty()) return misere == grundy ? 1 : 0;
  if (!grundy) return values.contains(1) ? 0 : 1;
  Value missing = 0;
  while (values.contains(missing)) ++missing;
  return missing;
}

}  // namespace nimbit::reference
