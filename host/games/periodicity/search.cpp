#include "host/games/periodicity/search.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/games/periodicity/heap_sieve.hpp"

namespace nimbit::periodic {
namespace {

// Returns attempt(words) for ever more words of 64 heaps, once that is a table.
template <class Attempt>
Table in_growing_tables(const Table& moves, const Deadline& deadline, Attempt attempt) {
  for (u64 words = (moves.side() + moves.period()) / 64 + 2;; words += words / 2) {
    require_room(64 * static_cast<double>(words));
    deadline.tick(64 * words);
    if (std::optional<Table> table = attempt(words)) return *std::move(table);
  }
}

// The heaps below this one have no move.
u64 least_move(const Table& moves) {
  const auto least = std::ranges::find(moves.values, 1U);
  return least == moves.values.end() ? kMaxU64 : static_cast<u64>(least - moves.values.begin());
}

Proved prove_set(const Table& moves, bool misere, bool has_origin, const Deadline& deadline) {
  const MoveBits bits(moves);
  const u64 first_open = misere ? least_move(moves) : 0;
  HeapSieve sieve(bits);
  std::vector<u64> found;
  Table set = in_growing_tables(moves, deadline, [&](u64 words) -> std::optional<Table> {
    while (found.size() < words)
      found.push_back(sieve.next(heaps_from(first_open, found.size()), deadline));
    if (!has_origin) found[0] &= ~u64{1};
    const auto is_member = [&](u64 heap) -> u8 { return found[heap / 64] >> heap % 64 & 1; };
    Table guess{{guess_periodicity(64 * words, is_member)}};
    if (moves.threshold() + guess.threshold() + 2 * std::lcm(moves.period(), guess.period()) >=
        64 * words)
      return std::nullopt;
    for (u64 heap = 0; heap < guess.side(); ++heap) guess.values.push_back(is_member(heap));
    return guess;
  });
  const u64 cases = check_p_positions(moves, set, misere, deadline);
  return {.table = std::move(set), .cases = cases};
}

// The heaps of each value are the P-positions among the heaps that have no smaller value.
std::vector<u32> grundy_values(const MoveBits& moves, u64 first_open, u64 words,
                               const Deadline& deadline) {
  std::vector<u32> values(64 * words);
  std::vector<u64> open(words, kMaxU64);
  for (u32 value = 0, first = 0; first < words; ++value) {
    HeapSieve sieve(moves);
    for (u64 word = first; word < words && !sieve.is_exhausted(); ++word) {
      u64 found = sieve.next(open[word] & heaps_from(value == 0 ? first_open : 0, word), deadline);
      for (open[word] &= ~found; found != 0; found &= found - 1)
        values[64 * word + lowest_bit(found)] = value;
    }
    while (first < words && open[first] == 0) ++first;
  }
  return values;
}

// With a saltus, the values lie near a line. Without one, they stay small.
void give_up_if_spreading(const Table& moves, std::span<const u32> values) {
  const auto [least, largest] = std::ranges::minmax(values.last(values.size() / 16));
  if (largest < 16 * moves.side() + 1024 || largest - least < largest / 4) return;
  throw Undecided(
      fmt::format("some values stay or lag while others rise: the heaps just below {} have values "
                  "from {} to {}, so no one saltus fits",
                  values.size(), least, largest));
}

Proved prove_grundy_values(const Table& moves, bool misere, const Deadline& deadline) {
  const MoveBits bits(moves);
  Table table = in_growing_tables(moves, deadline, [&](u64 words) -> std::optional<Table> {
    std::vector<u32> values = grundy_values(bits, misere ? least_move(moves) : 0, words, deadline);
    give_up_if_spreading(moves, values);
    const auto rise = [&](u64 heap) { return values[heap + 1] - values[heap]; };
    Table guess{{guess_periodicity(values.size() - 1, rise)}};
    if (values[guess.side()] < values[guess.threshold()]) return std::nullopt;
    guess.saltus = values[guess.side()] - values[guess.threshold()];
    guess.values.assign(values.data(), values.data() + guess.side());
    if (heaps_to_check(moves, guess) > values.size()) return std::nullopt;
    return guess;
  });
  const u64 cases = check_grundy_values(moves, table, misere, deadline);
  return {.table = std::move(table), .cases = cases};
}

}  // namespace

Proved prove_values(const Table& moves, Play play, const Deadline& deadline) {
  if (play.grundy) return prove_grundy_values(moves, play.misere, deadline);
  return prove_set(moves, play.misere, /*has_origin=*/true, deadline);
}

Proved prove_star(const Table& moves, bool misere, const Deadline& deadline) {
  return prove_set(moves, misere, /*has_origin=*/false, deadline);
}

std::optional<u64> Iteration::settled_step() const {
  for (u64 step = 0; step + cycle() < sets.size(); step += cycle()) {
    if (sets[step] == sets[step + cycle()]) return step;
  }
  return std::nullopt;
}

const Table& Iteration::at(u64 step) const {
  if (step < sets.size()) return sets[step];
  const u64 settled = settled_step().value();
  return sets[settled + (step - settled) % cycle()];
}

std::optional<bool> Iteration::is_reflexive() const {
  return sets.size() > cycle() ? std::optional(settled_step() == 0) : std::nullopt;
}

void Iteration::extend(u64 last_step, const Deadline& deadline) {
  while (sets.size() <= last_step && !settled_step()) {
    Proved next = prove_star(sets.back(), misere, deadline);
    sets.push_back(std::move(next.table));
    cases += next.cases;
  }
}

}  // namespace nimbit::periodic
