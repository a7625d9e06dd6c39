// The Grundy values of MARK-t, where a move takes 1 to t-1 beans or leaves floor(n/t) of n. Group
// m, the heaps tm..tm+t-1, holds each value 0..t once, except that of m. Heap tm+j has the value j,
// unless j is t-1 or the value of m: then it has a high value, t-1 or t. So a finite automaton
// finds a value from the heap's digits in base t, in one pass. Misere play changes the values of
// the heaps 0, 1 and t, and through t the values of heaps whose digits begin with 1, 0.
#pragma once

#include <gmpxx.h>

#include <optional>
#include <tuple>

#include "kernels/base/integers.hpp"

namespace nimbit {

class MarkAutomaton {
 public:
  // The state after reading the digits of a heap m. Leading zeros leave the start state unchanged.
  struct State {
    u64 missing;         // the value that group m lacks
    bool latest_is_t;    // the last high value up to m is t, and not t-1
    bool previous_is_t;  // as latest_is_t, but up to m-1
    u8 size;             // m, or 2 for any larger heap

    [[nodiscard]] auto key() const { return std::tuple(missing, latest_is_t, previous_is_t, size); }
  };

  // The states of m-1 and m, which decide all options of the heaps in group m.
  struct Neighbours {
    State before;
    State at;
  };

  MarkAutomaton(u64 t, bool misere) : t_(t), misere_(misere) {}

  [[nodiscard]] u64 t() const { return t_; }
  [[nodiscard]] State start() const {
    return {.missing = t_, .latest_is_t = true, .previous_is_t = false, .size = 0};
  }

  [[nodiscard]] State step(State state, u64 digit) const {
    if (state.size == 0 && digit == 0) return state;
    const bool last = digit == t_ - 1;
    // High values alternate between t-1 and t.
    const auto inside = [&](bool passed) {
      return passed ? state.latest_is_t : !state.previous_is_t;
    };
    const bool latest = last ? !state.latest_is_t : inside(state.missing <= digit);
    u64 value = last || digit == state.missing ? t_ - (latest ? 0 : 1) : digit;
    if (misere_ && state.size == 1 && digit == 0) value = 1;
    return {value, latest, inside(state.missing < digit),
            state.size == 0 && digit == 1 ? u8{1} : u8{2}};
  }

  [[nodiscard]] Neighbours step(Neighbours pair, u64 digit) const {
    return {digit == 0 ? step(pair.before, t_ - 1) : step(pair.at, digit - 1),
            step(pair.at, digit)};
  }

  [[nodiscard]] u64 value(State state) const {
    if (state.size == 2) return state.missing;
    return misere_ ? 1U - state.size : state.size;
  }

  [[nodiscard]] State read(u64 heap) const;
  [[nodiscard]] Neighbours read_with_neighbour(const mpz_class& heap) const;

 private:
  u64 t_;
  bool misere_;
};

// A heap of any size, whose digits are read only once.
class MarkHeap {
 public:
  MarkHeap(MarkAutomaton automaton, const mpz_class& heap);

  [[nodiscard]] u64 value() const { return value_in(groups_.at, digit_); }

  // The least option that has this value, found without listing all t of them.
  [[nodiscard]] std::optional<mpz_class> least_option(u64 wanted) const;

 private:
  [[nodiscard]] u64 value_in(MarkAutomaton::State group, u64 digit) const {
    return automaton_.value(automaton_.step(group, digit));
  }
  [[nodiscard]] std::optional<u64> digit_with(MarkAutomaton::State group, u64 wanted) const;

  MarkAutomaton automaton_;
  mpz_class group_;
  u64 digit_;
  MarkAutomaton::Neighbours groups_;
};

}  // namespace nimbit
