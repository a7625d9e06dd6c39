// Solves a misere sum by dynamic programming over every sum that is no larger, since the XOR of
// Grundy values is wrong in misere play. The order of a sum's positions does not matter, so sums
// are kept sorted. They are numbered so that every move lowers the number, and each takes one bit.
#pragma once

#include "host/games/solve/method.hpp"

namespace nimbit::solver {

// Replaces the list with the cells that one move leads to from `cell`, ascending.
using CellOptions = std::function<void(u64 cell, std::vector<u64>& options)>;

// The positions lie in `box`, whose cells are numbered in C order.
Answer solve_misere_sum(const Problem& problem, const std::vector<u64>& box,
                        const CellOptions& options);

inline Method search_method(std::function<Answer(const Problem&)> answer) {
  return {.name = "a search of all smaller sums",
          .scope = Method::Scope::kMisereSum,
          .answer = std::move(answer)};
}

// The box around the positions. Throws Undecided if it is too large to search.
std::vector<u64> search_box(const Problem& problem);

}  // namespace nimbit::solver
