// Smith forms, plane partitions and cyclic sieving: known values, and both sides against plain
// counts.
#include <gmock/gmock.h>

#include "host/identities/sweeps.hpp"
#include "host/reference/graphs.hpp"

namespace nimbit::test {
namespace {

using namespace identities;
using testing::ElementsAre;
using enum Symmetry;

TEST(Smith, KnownEntries) {
  EXPECT_THAT(smith_by_toeplitz({4, 4, 4}, 3).others, ElementsAre(2));
  EXPECT_THAT(smith_by_toeplitz({4, 4, 4}, 4).others, ElementsAre(2, 10));
  EXPECT_THAT(smith_by_toeplitz({6, 6, 6}, 6).others, ElementsAre(7));
  EXPECT_THAT(smith_by_toeplitz({6, 6, 6}, 7).others, ElementsAre(7, 140));
  EXPECT_THAT(smith_by_toeplitz({8, 8, 8}, 10).others, ElementsAre(2, 6, 42, 462));
  EXPECT_THAT(prime_divisors({smith_by_toeplitz({8, 8, 8}, 10)}), ElementsAre(2, 3, 7, 11));
}

// As many Smith entries are prime to p as the matrix has rank modulo p.
u64 rank_modulo(const SparseMatrix& matrix, int prime) {
  std::map<u64, std::vector<int>> pivots;
  for (const auto& column : matrix.columns) {
    std::vector<int> dense(matrix.rows);
    for (const auto& [row, value] : column) dense[row] = static_cast<int>(value.get_si());
    for (u64 row = 0; row < matrix.rows; ++row) {
      if (dense[row] == 0) continue;
      const auto [pivot, is_new] = pivots.try_emplace(row, dense);
      if (is_new) break;
      const int factor = dense[row];
      for (u64 i = 0; i < matrix.rows; ++i)
        dense[i] = (dense[i] * pivot->second[row] - factor * pivot->second[i]) % prime;
    }
  }
  return pivots.size();
}

TEST(Smith, TheToeplitzMatrixAgreesWithTheFullOneInAnyOrder) {
  for (i64 index = 0; index < 9 * 9 * 9; ++index) {
    const Triple exponents{index / 81 + 1, index / 9 % 9 + 1, index % 9 + 1};
    for (i64 degree = 0; degree < count_maps(exponents); ++degree) {
      const SmithForm form = smith_by_toeplitz(exponents, degree);
      const SparseMatrix full = full_matrix(exponents, degree);
      ASSERT_TRUE(form == smith_form(full)) << testing::PrintToString(exponents) << degree;
      const int prime = std::array{2, 3, 5, 7, 11}[static_cast<std::size_t>(index + degree) % 5];
      const auto units = std::ranges::count_if(
          form.others, [&](const mpz_class& entry) { return entry % prime != 0; });
      ASSERT_EQ(rank_modulo(full, prime), form.ones + static_cast<u64>(units));
    }
  }
}

// Lists the heights of the columns, and keeps those of the class.
class Lister {
 public:
  Lister(const Triple& box, Symmetry symmetry)
      : box_(box), symmetry_(symmetry), heights_(static_cast<std::size_t>(box[0] * box[1])) {}

  u64 count(i64 cell = 0) {
    if (cell == box_[0] * box_[1]) return is_in_class() ? 1 : 0;
    const i64 i = cell / box_[1];
    const i64 j = cell % box_[1];
    u64 total = 0;
    for (at(i, j) = std::min(i > 0 ? at(i - 1, j) : box_[2], j > 0 ? at(i, j - 1) : box_[2]);
         at(i, j) >= 0; --at(i, j))
      total += count(cell + 1);
    return total;
  }

 private:
  i64& at(i64 i, i64 j) { return heights_[static_cast<std::size_t>(i * box_[1] + j)]; }

  bool is_in_class() {
    const auto [a, b, c] = box_;
    for (i64 cell = 0; cell < a * b * c; ++cell) {
      const i64 i = cell / (b * c);
      const i64 j = cell / c % b;
      const i64 k = cell % c;
      if ((symmetry_ == kCyclic || symmetry_ == kBoth) && (k < at(i, j)) != (i < at(j, k)))
        return false;
      if (symmetry_ >= kTransposeComplementary && at(i, j) + at(a - 1 - j, a - 1 - i) != c)
        return false;
    }
    return true;
  }

  Triple box_;
  Symmetry symmetry_;
  std::vector<i64> heights_;
};

TEST(PlanePartitions, BothSidesAgreeWithAListOfThem) {
  u64 boxes = 0;
  for (const Symmetry symmetry : {kNone, kCyclic, kTransposeComplementary, kBoth}) {
    sweep_boxes({{{1, 4}, {1, 4}, {1, 4}}}, symmetry, {Backend::kCpu, 2},
                [&](const BoxCase& found) {
                  const u64 listed = Lister(found.box, symmetry).count();
                  EXPECT_EQ(found.determinant, listed) << testing::PrintToString(found.box);
                  EXPECT_EQ(found.plane_partitions, listed) << testing::PrintToString(found.box);
                  ++boxes;
                });
  }
  EXPECT_EQ(boxes, 64 + 4 + 8 + 2);
}

TEST(PlanePartitions, KnownDeterminants) {
  const std::array cubes{2, 20, 980, 232'848, 267'227'532};
  const std::array cyclic{2, 5, 20, 132, 1452};
  const std::array of_height_four{1, 3, 14, 84, 594};
  const std::array both{1, 2, 11, 170, 7429};
  for (std::size_t i = 0; i < 5; ++i) {
    const auto a = static_cast<i64>(i + 1);
    EXPECT_EQ(count_by_determinant({a, a, a}, kNone), cubes[i]);
    EXPECT_EQ(count_by_determinant({a, a, a}, kCyclic), cyclic[i]);
    EXPECT_EQ(count_by_determinant({a, a, 4}, kTransposeComplementary), of_height_four[i]);
    EXPECT_EQ(count_by_determinant({2 * a, 2 * a, 2 * a}, kBoth), both[i]);
  }
}

mpz_class binomial(i64 n, i64 k) {
  mpz_class value;
  if (k >= 0) mpz_bin_uiui(value.get_mpz_t(), static_cast<u64>(n), static_cast<u64>(k));
  return value;
}

// The closed forms of Guo's paper.
mpz_class fixed_by_formula(i64 n, i64 k, i64 d) {
  if (d == 1) return binomial(3 * n - 3, n + k) * binomial(k - 1, n - 2) / (n - 1);
  if (d == 2) return binomial(3 * n / 2 - 2, (n + k) / 2) * binomial((k - 1) / 2, n / 2 - 1);
  return k % d != 0
             ? mpz_class(0)
             : mpz_class(binomial(3 * n / d - 1, (n + k) / d) * binomial(k / d - 1, n / d - 1));
}

TEST(Sieving, BothSidesAgreeWithTheClosedForms) {
  u64 rows = 0;
  sweep_sieving({2, 48}, false, {Backend::kCpu, 2}, [&](i64 n, const Sieving& sieving) {
    for (const SievingRow& row : sieving.rows) {
      ASSERT_EQ(row.value, fixed_by_formula(n, row.edges, row.order))
          << n << ' ' << row.edges << ' ' << row.order;
      ASSERT_EQ(row.fixed, row.value) << n << ' ' << row.edges << ' ' << row.order;
      ++rows;
    }
  });
  EXPECT_GT(rows, 5000);
}

TEST(Sieving, TheListOfGraphsHasTheKnownCounts) {
  EXPECT_THAT(reference::list_fixed_graphs(6, 1),
              ElementsAre(0, 0, 0, 0, 0, 273, 455, 315, 105, 14));
  EXPECT_THAT(reference::list_fixed_graphs(6, 2), ElementsAre(0, 0, 0, 0, 0, 21, 7, 21, 3, 6));
  EXPECT_THAT(reference::list_fixed_graphs(6, 3), ElementsAre(0, 0, 0, 0, 0, 0, 5, 0, 0, 2));
  EXPECT_THAT(reference::list_fixed_graphs(6, 6), ElementsAre(0, 0, 0, 0, 0, 0, 1, 0, 0, 0));
  const Report report =
      sweep_sieving({9, 10}, false, {Backend::kCpu, 2, Verify::kFull}, [](i64, const Sieving&) {});
  EXPECT_EQ(report.verified, 8 * 3 + 9 * 4);
}

}  // namespace
}  // namespace nimbit::test
