#include "host/oeis/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

using enum StatKind;
using enum Positions::Kind;
using enum Counts::Kind;

// Modulo a prime 2m - 1 with a full orbit, whichever of 2 and -2 is not a square is a primitive
// root.
constexpr std::array kCatalogue{
    Sequence{"A000201", 1, WythoffPairs::kSmallerHeap,
             "The smaller heap of each P-position of Wythoff's game"},
    Sequence{"A001122", 1, FullOrbits{2, 1, [](u64 m) { return m % 4 == 2 || m % 4 == 3; }},
             "Primes that have 2 as a primitive root"},
    Sequence{"A001581", 1, Positions{"fibonacci", kNonzero},
             "The P-positions of subtract-a-Fibonacci-number, without 0"},
    Sequence{"A001950", 1, WythoffPairs::kLargerHeap,
             "The larger heap of each P-position of Wythoff's game"},
    Sequence{"A002186", 0, GrundyValues{"kayles"}, "The Grundy values of Kayles"},
    Sequence{"A002187", 0, GrundyValues{"dawson-chess"}, "The Grundy values of Dawson's chess"},
    Sequence{"A002188", 0, GrundyValues{"grundy"}, "The Grundy values of Grundy's game"},
    Sequence{"A002251", 0, WythoffPairs::kPartner,
             "The y for which (n,y) is a P-position of Wythoff's game"},
    Sequence{"A002326", 0, StatOfM{kOrder, 1}, "The order of 2 modulo 2n + 1"},
    Sequence{"A003558", 0, StatOfM{kPeriod, 1}, "The least k > 0 with 2^k = +-1 modulo 2n + 1"},
    Sequence{"A004481", 0, GrundyValues{"wythoff"},
             "The Grundy values of Wythoff's game, by antidiagonals"},
    Sequence{"A006366", 0, Counts{kPlanePartitions, 3},
             "Cyclically symmetric plane partitions in a cube of side n"},
    Sequence{"A007297", 1, Counts{kGraphs},
             "Connected graphs on n points of a circle with no crossing edges"},
    Sequence{"A008793", 0, Counts{kPlanePartitions}, "Plane partitions in a cube of side n"},
    Sequence{"A014586", 0, GrundyValues{"squares"}, "The Grundy values of subtract-a-square"},
    Sequence{"A014588", 0, GrundyValues{"fibonacci"},
             "The Grundy values of subtract-a-Fibonacci-number"},
    Sequence{"A014589", 0, GrundyValues{"primes"}, "The Grundy values of subtract-a-prime"},
    Sequence{"A019509", 0, GrundyValues{"triangular"},
             "The Grundy values of subtract-a-triangular-number"},
    Sequence{"A025043", 1, Positions{"primes", kAll}, "The P-positions of subtract-a-prime"},
    Sequence{"A030193", 0, Positions{"squares", kAll}, "The P-positions of subtract-a-square"},
    Sequence{"A036554", 1, Positions{"mark:2", kNonzero}, "The P-positions of MARK, without 0"},
    Sequence{"A051255", 0, Counts{kPlanePartitions, 8},
             "Cyclically symmetric transpose-complementary plane partitions in a cube of side 2n"},
    Sequence{"A054639", 1, FullOrbits{1, 1, [](u64 m) { return m > 1; }},
             "Queneau numbers: m - 1 for the m > 1 with a full orbit"},
    Sequence{"A096259", 1, StatOfM{kGo, 0}, "The statistic go, from Go on a 1 x n board"},
    Sequence{"A105874", 1, FullOrbits{2, 1, [](u64 m) { return m % 4 == 3 || m % 4 == 0; }},
             "Primes that have -2 as a primitive root"},
    Sequence{"A127537", 2, Counts{kGraphsByEdges},
             "Non-crossing connected graphs on n points with k edges, by rows"},
    Sequence{"A135303", 1, StatOfM{kCoaches, 1}, "The number of coaches of 2n + 1"},
    Sequence{"A137604", 1, StatOfM{kSum, 0}, "The sum of the orbit of n before its first 1"},
    Sequence{"A137605", 1, StatOfM{kSteps, 0}, "The steps that the orbit of n takes to reach 1"},
    Sequence{"A137606", 1, FullOrbits{1, 0, nullptr}, "The m with a full orbit"},
    Sequence{"A137607", 0, OrbitOf{361}, "The orbit of 361"},
    Sequence{"A145204", 1, Positions{"mark:3", kAll}, "The P-positions of MARK-3"},
    Sequence{"A171945", 1, Positions{"mark:2", kMisere}, "The misere P-positions of MARK"},
    Sequence{"A171949", 1, Positions{"mark:4", kAll}, "The P-positions of MARK-4"},
    Sequence{"A181119", 0, Counts{kPlanePartitions, 6},
             "Transpose-complementary plane partitions in a cube of side 2n"},
    Sequence{"A216371", 1, FullOrbits{2, 1, [](u64 m) { return m > 1; }},
             "Primes that have 2 or -2 as a primitive root"},
    Sequence{"A224839", 1, Positions{"squares", kMisere},
             "The misere P-positions of subtract-a-square"},
    Sequence{"A229764", 0, GrundyValues{"mark:2"}, "The Grundy values of MARK"},
    Sequence{"A266756", 0, GrundyValues{"2,5,7"},
             "The Grundy values of the subtraction game {2,5,7}"},
    Sequence{"A297963", 0, Positions{"squares", kFirstOfEachValue},
             "The first position with Grundy value n in subtract-a-square"},
};

}  // namespace

std::span<const Sequence> catalogue() { return kCatalogue; }

std::string a_number_of(std::string_view name) {
  const std::string_view digits = name.substr(name.find_first_of("AaBb") == 0 ? 1 : 0);
  if (digits.empty() || digits.size() > 6 || digits.find_first_not_of("0123456789") < digits.size())
    return {};
  return fmt::format("A{:0>6}", digits);
}

const Sequence* look_up(std::string_view name) {
  const auto* found = std::ranges::find(kCatalogue, a_number_of(name), &Sequence::name);
  return found != kCatalogue.end() ? found : nullptr;
}

const Sequence& find_sequence(std::string_view name) {
  if (const Sequence* sequence = look_up(name)) return *sequence;
  throw Refusal(fmt::format("{} is not in the catalogue; nimbit bfile `list` shows what is",
                            in_quotes(name)));
}

}  // namespace nimbit
