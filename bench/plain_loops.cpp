// The baselines for sums and tables: each definition as a plain loop on one thread.
// Usage: plain_loops JOB N [X,Y ...]
#include <algorithm>
#include <bit>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Number = std::uint64_t;

struct Move {
  Number x;
  Number y;
};

Number total_of_orbit_sums(Number last) {
  Number total = 1;
  for (Number m = 2; m <= last; ++m) {
    Number term = m;
    do {
      total += term;
      term = (term & 1) != 0 ? m - (term + 1) / 2 : term / 2;
    } while (term > 1);
  }
  return total;
}

// The number of P-positions, or the sum of the Grundy values. A few recent rows are kept.
template <bool kGrundy>
Number total_of_table(Number side, const std::vector<Move>& moves) {
  const Number kept = std::bit_ceil(std::ranges::max(moves, {}, &Move::x).x + 1);
  std::vector<std::uint8_t> recent(kept * side);
  Number total = 0;
  for (Number x = 0; x < side; ++x) {
    for (Number y = 0; y < side; ++y) {
      unsigned offered = 0;
      for (const Move move : moves) {
        if (move.x > x || move.y > y) continue;
        offered |= 1U << recent[((x - move.x) & (kept - 1)) * side + y - move.y];
        if (!kGrundy && (offered & 1) != 0) break;
      }
      const unsigned value =
          kGrundy ? static_cast<unsigned>(std::countr_one(offered)) : offered & 1;
      recent[(x & (kept - 1)) * side + y] = static_cast<std::uint8_t>(value);
      total += kGrundy ? value : 1 - value;
    }
  }
  return total;
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string& job = words.at(0);
  const Number n = std::stoull(words.at(1));
  std::vector<Move> moves;
  for (std::size_t i = 2; i < words.size(); ++i) {
    moves.push_back({std::stoull(words[i]), std::stoull(words[i].substr(words[i].find(',') + 1))});
  }
  if (job == "sums") {
    std::cout << total_of_orbit_sums(n) << '\n';
  } else if (job == "outcomes") {
    std::cout << total_of_table<false>(n, moves) << '\n';
  } else if (job == "grundy") {
    std::cout << total_of_table<true>(n, moves) << '\n';
  } else {
    std::cerr << "no such job: " << job << '\n';
    return 2;
  }
  return 0;
}
