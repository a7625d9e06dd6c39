// The options of a lattice game. Each move shifts the whole column, so its keys are evenly spaced.
#include "host/games/general/shifts.hpp"

namespace nimbit::general {
namespace {

class ShiftLister : public OptionLister {
 public:
  ShiftLister(const FiniteRules& game, const Store& store)
      : rules_(sparse_rules(game)), sizes_(store.layout().box), shifts_(game, sizes_) {
    NIMBIT_ASSERT(sizes_ == store.layout().limits);
  }

  void list(const Column& column, const Deadline& deadline, OptionKeys& keys) override {
    deadline.tick(column.count * (rules_.size() + 1));
    keys.count = keys.pitch = column.count;
    if (column.count == 1) return list_one(column, keys.singles);
    keys.singles.resize(rules_.size() * column.count);
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      u64* const out = &keys.singles[rule * column.count];
      const auto key_at = [&](std::size_t i) {
        return option_key(rule, column.key(i), [&](std::size_t axis) {
          return column.start[axis] + static_cast<i64>(i) * column.step[axis];
        });
      };
      // The box is convex, so the options that leave it are at the ends of the column.
      std::size_t first = 0;
      std::size_t end = column.count;
      while (first < end && (out[first] = key_at(first)) < Store::kFirstCell) ++first;
      while (first < end && (out[end - 1] = key_at(end - 1)) < Store::kFirstCell) --end;
      const u64 stride = column.stride;
      for (u64 key = column.key(first) - shifts_.offsets()[rule]; first < end; key += stride)
        out[first++] = key;
    }
  }

 private:
  void list_one(const Column& column, std::vector<u64>& keys) const {
    keys.clear();
    for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
      const u64 key =
          option_key(rule, column.first_key, [&](std::size_t axis) { return column.start[axis]; });
      if (key != kNoOption) keys.push_back(key);
    }
  }

  // entry_at(axis) gives the position that has this key.
  template <class EntryAt>
  [[nodiscard]] u64 option_key(std::size_t rule, u64 key, EntryAt entry_at) const {
    for (const auto [axis, amount] : rules_[rule]) {
      const i64 entry = entry_at(axis) - amount;
      if (entry < 0) return kNoOption;
      if (entry >= sizes_[axis]) return kUnknown;
    }
    return key - shifts_.offsets()[rule];
  }

  std::vector<SparseRule> rules_;
  Vec sizes_;
  Shifts shifts_;
};

}  // namespace

Shifts::Shifts(const FiniteRules& game, const Vec& sizes) : low_(sizes.size()), end_(sizes) {
  const Vec strides = strides_of(sizes);
  for (const Vec& move : game.moves) {
    u64& offset = offsets_.emplace_back();
    for (std::size_t axis = 0; axis < sizes.size(); ++axis) {
      offset += static_cast<u64>(move[axis]) * static_cast<u64>(strides[axis]);
      low_[axis] = std::max(low_[axis], move[axis]);
      end_[axis] = std::min(end_[axis], sizes[axis] + move[axis]);
    }
  }
}

i64 Shifts::length_in_interior(const Column& column) const {
  i64 most = Column::kLongest;
  for (std::size_t axis = 0; axis < low_.size(); ++axis) {
    const i64 entry = column.start[axis];
    const i64 step = column.step[axis];
    if (entry < low_[axis] || entry >= end_[axis]) return 0;
    if (step != 0)
      most = std::min(most, ((step > 0 ? end_[axis] - 1 : low_[axis]) - entry) / step + 1);
  }
  return most;
}

std::unique_ptr<OptionLister> lister_of(const FiniteRules& game, const Store& store) {
  return std::make_unique<ShiftLister>(game, store);
}

}  // namespace nimbit::general
