#include "host/games/lattice/evaluator.hpp"

#include <cmath>

#include "host/games/lattice/polyhedron.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::lattice {
namespace {

constexpr double kTooMany = 0x1p62;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

// A slot has 16 bytes, a quarter are in use at worst, and growing holds two tables at once.
constexpr double kSparseBytes = 96;

bool needs_two_bytes(const FiniteRules& game) { return game.moves.size() > 250; }

// Bounds the entry x_axis over all play from `corner`. If no move raises the linear form u, and u
// >= e_axis, then x_axis <= u . corner. Linear programming finds the best such u.
mpz_class largest_entry(const FiniteRules& game, const Vec& corner, std::size_t axis) {
  if (std::ranges::all_of(game.moves, [&](const Vec& rule) { return rule[axis] >= 0; })) {
    return corner[axis];
  }
  Polyhedron forms = Polyhedron(game.dimensions).cut(at_least(game.dimensions, axis, 1));
  const auto is_signed = [](const Vec& rule) { return std::ranges::min(rule) < 0; };
  if (std::ranges::count_if(game.moves, is_signed) > tuning::kMostRulesForIsl) {
    // The game's weights are such a form too, though seldom the best.
    return HalfSpace{game.weights, 0}.before(widen(corner)).constant / game.weights[axis];
  }
  for (const Vec& rule : game.moves) {
    if (is_signed(rule)) forms = forms.cut({.form = rule, .constant = 0});
  }
  return forms.lower_bound(corner);
}

// Counts the positions that weigh no more than the corner, ignoring axes of size 1.
double count_lighter(const FiniteRules& game, const Vec& corner, const Vec& sizes) {
  constexpr i64 kHeaviestCounted = 1 << 16;
  const mpz_class weight = HalfSpace{game.weights, 0}.before(widen(corner)).constant;
  if (weight > kHeaviestCounted) return kInfinity;
  std::vector<double> up_to(weight.get_ui() + 1, 1);
  for (std::size_t axis = 0; axis < corner.size(); ++axis) {
    const auto step = static_cast<std::size_t>(game.weights[axis]);
    for (std::size_t i = step; sizes[axis] > 1 && i < up_to.size(); ++i)
      up_to[i] += up_to[i - step];
  }
  return up_to.back();
}

}  // namespace

Reach reach_from(const FiniteRules& game, const Vec& corner) {
  Reach reach{.sizes = {}, .cells = kInfinity, .bytes = kInfinity, .seconds = kInfinity};
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
    const mpz_class size = largest_entry(game, corner, axis) + 1;
    if (size > kTooMany) return reach;
    reach.sizes.push_back(size.get_si());
  }
  const double box = volume(reach.sizes);
  if (box > kTooMany) return reach;
  reach.cells = std::min(box, count_lighter(game, corner, reach.sizes));
  const double dense_bytes = box * (needs_two_bytes(game) ? 2 : 1);
  reach.sparse = reach.cells * kSparseBytes < dense_bytes;
  reach.bytes = reach.sparse ? reach.cells * kSparseBytes : dense_bytes;
  // Each move lowers the weight, so the weight bounds path_, which also needs room to grow.
  double weight = 0;
  for (std::size_t axis = 0; axis < corner.size(); ++axis) {
    weight += static_cast<double>(game.weights[axis]) * static_cast<double>(corner[axis]);
  }
  reach.bytes += 4 * std::min(reach.cells, weight);
  reach.seconds = reach.cells * static_cast<double>(game.moves.size() + 1) / 3e8;
  return reach;
}

Evaluator::Evaluator(const FiniteRules& game, const Reach& reach)
    : rules_(sparse_rules(game)),
      sizes_(reach.sizes),
      play_(game.play),
      wide_(needs_two_bytes(game)),
      dense_words_(reach.sparse ? 0 : cell_at(corner_of(sizes_), sizes_) / (wide_ ? 4 : 8) + 1),
      words_(dense_words_),
      dense_(reinterpret_cast<u8*>(words_.data())),
      slots_(reach.sparse ? 64 : 0),
      seen_(game.moves.size() + 2) {
  const Vec strides = strides_of(sizes_);
  for (const SparseRule& rule : rules_) {
    u64& offset = offsets_.emplace_back();
    for (const auto [axis, amount] : rule) {
      offset += static_cast<u64>(amount) * static_cast<u64>(strides[axis]);
    }
  }
  for (const Vec& x : game.defeated) {
    if (std::ranges::equal(x, sizes_, std::less{})) store(cell_at(x, sizes_), kDefeated);
  }
}

inline std::size_t Evaluator::slot_of(u64 cell) const {
  constexpr u64 kGolden = 0x9E37'79B9'7F4A'7C15;
  std::size_t slot = multiply_high((cell ^ cell >> 29) * kGolden, u64{slots_.size()});
  while (slots_[slot].code != kUnknown && slots_[slot].cell != cell) {
    slot = (slot + 1) & (slots_.size() - 1);
  }
  return slot;
}

inline u32 Evaluator::load(u64 cell) const {
  if (!slots_.empty()) return static_cast<u32>(slots_[slot_of(cell)].code);
  return wide_ ? dense_[2 * cell] + 256U * dense_[2 * cell + 1] : dense_[cell];
}

void Evaluator::store(u64 cell, u32 code) {
  if (slots_.empty()) {
    dense_[wide_ ? 2 * cell : cell] = static_cast<u8>(code);
    if (wide_) dense_[2 * cell + 1] = static_cast<u8>(code / 256);
    return;
  }
  if (2 * ++stored_ > slots_.size()) {
    std::vector<Slot> old(2 * slots_.size());
    slots_.swap(old);
    for (const Slot& slot : old) {
      if (slot.code != kUnknown) slots_[slot_of(slot.cell)] = slot;
    }
  }
  slots_[slot_of(cell)] = {cell, code};
}

inline bool Evaluator::allows(const SparseRule& rule) const {
  for (const auto [axis, amount] : rule) {
    const i64 entry = here_[axis] - amount;
    if (entry < 0) return false;
    NIMBIT_ASSERT(entry < sizes_[axis]);
  }
  return true;
}

// Returns the table cell if the options known so far decide it. Otherwise appends to path_ a rule
// that leads to an unknown option.
inline std::optional<u32> Evaluator::settle(u64 cell) {
  std::optional<u16> unknown;
  bool has_option = false;
  ++scan_;
  for (std::size_t rule = 0; rule < rules_.size(); ++rule) {
    if (!allows(rules_[rule])) continue;
    const u32 code = load(cell - offsets_[rule]);
    if (code == kUnknown) unknown = static_cast<u16>(rule);
    if (code < kValues) continue;
    if (!play_.grundy && code == kValues + as_cell(Outcome::kP)) return as_cell(Outcome::kN);
    has_option = true;
    seen_[code - kValues] = scan_;
  }
  if (unknown) {
    path_.push_back(*unknown);
    return std::nullopt;
  }
  if (!play_.grundy) return as_cell(p_if(has_option || !play_.misere));
  u32 least = !has_option && play_.misere ? 1 : 0;
  while (seen_[least] == scan_) ++least;
  return least;
}

u32 Evaluator::table_cell(const Vec& x, const Deadline& deadline) {
  NIMBIT_ASSERT(std::ranges::equal(x, sizes_, std::less{}));
  u64 cell = cell_at(x, sizes_);
  if (const u32 code = load(cell); code != kUnknown) return code < kValues ? 0 : code - kValues;
  here_ = x;
  path_.clear();
  while (true) {
    deadline.tick(rules_.size() + 1);
    const auto settled = settle(cell);
    if (!settled) {
      for (const auto [axis, amount] : rules_[path_.back()]) here_[axis] -= amount;
      cell -= offsets_[path_.back()];
      continue;
    }
    store(cell, kValues + *settled);
    ++known_;
    if (path_.empty()) return *settled;
    for (const auto [axis, amount] : rules_[path_.back()]) here_[axis] += amount;
    cell += offsets_[path_.back()];
    path_.pop_back();
  }
}

Outcome Evaluator::outcome(const Vec& x, const Deadline& deadline) {
  return p_if(cell_to_value(table_cell(x, deadline), play_.grundy) == 0);
}

std::optional<u32> Evaluator::known(const Vec& x) const {
  if (!std::ranges::equal(x, sizes_, std::less{})) return std::nullopt;
  const u32 code = load(cell_at(x, sizes_));
  return code < kValues ? std::nullopt : std::optional(code - kValues);
}

void Evaluator::for_each_known(const std::function<void(const Vec&)>& visit) const {
  for (const Slot& slot : slots_) {
    if (slot.code >= kValues) visit(position_at(slot.cell, sizes_));
  }
  if (!slots_.empty()) return;
  u64 cell = 0;
  for_each_cell(sizes_, [&](const Vec& x) {
    if (load(cell++) >= kValues) visit(x);
  });
}

// The slots of a hash table are saved as they lie, and restored by storing each anew.
void Evaluator::list(Archive& archive) {
  for (const i64 size : sizes_) {
    auto saved = static_cast<u64>(size);
    archive(saved);
    Archive::require(saved == static_cast<u64>(size));
  }
  u64 slot_count = slots_.size();
  archive(known_, slot_count);
  Archive::require((slot_count == 0) == slots_.empty());
  archive.words({words_.data(), dense_words_});
  if (!archive.restoring())
    return archive.words({reinterpret_cast<u64*>(slots_.data()), 2 * slots_.size()});
  for (Slot slot{}; slot_count > 0; --slot_count) {
    archive(slot.cell, slot.code);
    Archive::require(slot.code < kValues + seen_.size());
    if (slot.code >= kValues) store(slot.cell, static_cast<u32>(slot.code));
  }
}

std::optional<Outcomes> fill_outcomes(const FiniteRules& game, const Vec& sizes, double most_bytes,
                                      const Deadline& deadline) {
  const Reach reach = reach_from(game, corner_of(sizes));
  if (reach.bytes + volume(sizes) > most_bytes) return std::nullopt;
  Evaluator evaluator(game, reach);
  Outcomes table{sizes, {}};
  table.cells.reserve(static_cast<std::size_t>(volume(sizes)));
  for_each_cell(sizes,
                [&](const Vec& x) { table.cells.push_back(evaluator.outcome(x, deadline)); });
  return table;
}

}  // namespace nimbit::lattice
