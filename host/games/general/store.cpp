#include "host/games/general/store.hpp"

#include "host/base/machine.hpp"

namespace nimbit::general {

Layout layout_around(const Vec& box, u64 largest_value) {
  Layout layout{.box = box, .limits = box, .largest_value = largest_value};
  for (i64 side = 2;; side += side / 8 + 1) {
    Vec wider = box;
    for (i64& size : wider) size = std::max(size, side);
    if (volume(wider) > 0x1p61) return layout;
    layout.limits = wider;
  }
}

Layout sparse_layout(const Vec& box) {
  const Vec limits = layout_around(box, 1).limits;
  return {.box = limits, .limits = limits, .is_dense = false};
}

Store::Store(Layout layout)
    : layout_(std::move(layout)),
      code_bytes_(layout_.code_bytes()),
      box_end_(kFirstCell + cell_at(corner_of(layout_.box), layout_.box) + 1),
      array_end_(layout_.is_dense ? box_end_ : kFirstCell),
      words_(round_up(array_end_ * code_bytes_, u64{8}) / 4),
      halves_(reinterpret_cast<u16*>(words_.data())),
      slots_(64) {
  for (u64 key = 0; key < kFirstCell; ++key) set(key, key);
}

u64 Store::key_of(const Vec& x) const {
  if (std::ranges::equal(x, layout_.box, std::less{})) return kFirstCell + cell_at(x, layout_.box);
  if (!std::ranges::equal(x, layout_.limits, std::less{})) return kUnknown;
  return box_end_ + cell_at(x, layout_.limits);
}

void Store::find_position(u64 key, Vec& x) const {
  if (key < kFirstCell || key >= kLargeNimHeaps)
    return x.assign(1, -1 - static_cast<i64>(load(key) - kValues));
  const Vec& sizes = key < box_end_ ? layout_.box : layout_.limits;
  u64 cell = key - (key < box_end_ ? kFirstCell : box_end_);
  x.resize(sizes.size());
  for (std::size_t axis = x.size() - 1; axis > 0; cell /= static_cast<u64>(sizes[axis--]))
    x[axis] = static_cast<i64>(cell % static_cast<u64>(sizes[axis]));
  x[0] = static_cast<i64>(cell);
}

Vec Store::position_of(u64 key) const {
  Vec x;
  find_position(key, x);
  return x;
}

inline std::size_t Store::slot_of(u64 cell) const {
  constexpr u64 kGolden = 0x9E37'79B9'7F4A'7C15;
  std::size_t slot = multiply_high((cell ^ cell >> 29) * kGolden, u64{slots_.size()});
  while (slots_[slot].code != kUnknown && slots_[slot].cell != cell)
    slot = (slot + 1) & (slots_.size() - 1);
  return slot;
}

u64 Store::load_hashed(u64 key) const {
  return key >= kLargeNimHeaps ? key - kLargeNimHeaps : slots_[slot_of(key - kFirstCell)].code;
}

void Store::set_hashed(u64 key, u64 code) {
  if (2 * ++hashed_ > slots_.size()) {
    if (slots_.size() >= 1 << 20) {
      require_memory(2.0 * sizeof(Slot) * static_cast<double>(slots_.size()),
                     fmt::format("play that has reached {}", describe_position(position_of(key))),
                     "start from smaller positions");
    }
    std::vector<Slot> old(2 * slots_.size());
    slots_.swap(old);
    for (const Slot& slot : old) {
      if (slot.code != kUnknown) slots_[slot_of(slot.cell)] = slot;
    }
  }
  slots_[slot_of(key - kFirstCell)] = {key - kFirstCell, code};
}

void Store::read(u64 first_key, std::span<u32> cells) const {
  const auto cell_of_code = [](u32 code) { return code < kValues ? 0 : code - u32{kValues}; };
  if (layout_.is_dense && code_bytes_ == 1) {
    std::ranges::transform(std::span(bytes() + first_key, cells.size()), cells.begin(),
                           cell_of_code);
    return;
  }
  for (u32& cell : cells) cell = cell_of_code(static_cast<u32>(load(first_key++)));
}

bool Store::for_each_known(const std::function<bool(const Vec&)>& visit) const {
  for (u64 key = kFirstCell; key < array_end_; ++key) {
    if (load(key) >= kValues && !visit(position_of(key))) return false;
  }
  return std::ranges::all_of(slots_, [&](const Slot& slot) {
    return slot.code < kValues || visit(position_of(kFirstCell + slot.cell));
  });
}

// The slots of the hash table are saved as they lie, and restored by storing each anew.
void Store::list(Archive& archive, u64& known) {
  for (const i64 size : layout_.box) {
    auto saved = static_cast<u64>(size);
    archive(saved);
    Archive::require(saved == static_cast<u64>(size));
  }
  u64 slot_count = hashed_ == 0 ? 0 : slots_.size();
  archive(known, slot_count);
  archive.words({reinterpret_cast<u64*>(bytes() + kFirstCell * code_bytes_),
                 divide_up((array_end_ - kFirstCell) * code_bytes_, u64{8})});
  if (!archive.restoring())
    return archive.words({reinterpret_cast<u64*>(slots_.data()), 2 * slot_count});
  for (Slot slot{}; slot_count > 0; --slot_count) {
    archive(slot.cell, slot.code);
    if (slot.code < kValues) continue;
    Archive::require(slot.code <= kMaxU32 && slot.cell < kLargeNimHeaps - kFirstCell &&
                     kFirstCell + slot.cell >= array_end_);
    set_hashed(kFirstCell + slot.cell, slot.code);
  }
}

}  // namespace nimbit::general
