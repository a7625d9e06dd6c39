#include "host/identities/matrix.hpp"

#include <algorithm>
#include <set>

#include "host/base/flint.hpp"

namespace nimbit::identities {
namespace {

class Dense {
 public:
  Dense(u64 rows, u64 columns) {
    clean_flint_at_thread_exit();
    fmpz_mat_init(matrix_, static_cast<slong>(rows), static_cast<slong>(columns));
  }
  Dense(const Dense&) = delete;
  Dense& operator=(const Dense&) = delete;
  ~Dense() { fmpz_mat_clear(matrix_); }

  // Transposes a wide matrix, so that the result has no more columns than rows.
  explicit Dense(const SparseMatrix& sparse)
      : Dense(std::max<u64>(sparse.rows, sparse.columns.size()),
              std::min<u64>(sparse.rows, sparse.columns.size())) {
    const bool wide = sparse.columns.size() > sparse.rows;
    for (u64 column = 0; column < sparse.columns.size(); ++column) {
      for (const auto& [row, value] : sparse.columns[column])
        fmpz_set_mpz(wide ? at(column, row) : at(row, column), value.get_mpz_t());
    }
  }

  fmpz_mat_struct* get() { return matrix_; }
  fmpz* at(u64 row, u64 column) {
    return fmpz_mat_entry(matrix_, static_cast<slong>(row), static_cast<slong>(column));
  }

 private:
  fmpz_mat_t matrix_;
};

mpz_class absolute(const fmpz* number) {
  mpz_class value;
  fmpz_get_mpz(value.get_mpz_t(), number);
  return abs(value);
}

// Uses each entry of 1 or -1 to clear its row by column operations, and then deletes its row and
// column. Returns the number of such pivots, each of which is a Smith entry of 1.
u64 remove_units(SparseMatrix& matrix) {
  std::vector<std::set<u64>> columns_of(matrix.rows);
  for (u64 column = 0; column < matrix.columns.size(); ++column) {
    for (const auto& entry : matrix.columns[column]) columns_of[entry.first].insert(column);
  }
  std::vector<u64> kept;
  std::vector<bool> row_left(matrix.rows, true);
  for (u64 column = 0; column < matrix.columns.size(); ++column) {
    const auto& source = matrix.columns[column];
    const auto pivot =
        std::ranges::find_if(source, [](const auto& entry) { return abs(entry.second) == 1; });
    if (pivot == source.end()) {
      kept.push_back(column);
      continue;
    }
    for (const auto& entry : source) columns_of[entry.first].erase(column);
    for (const u64 other : std::set(columns_of[pivot->first])) {
      auto& target = matrix.columns[other];
      const mpz_class factor = target[pivot->first] * pivot->second;
      for (const auto& [row, value] : source) {
        columns_of[row].insert(other);
        if ((target[row] -= factor * value) != 0) continue;
        target.erase(row);
        columns_of[row].erase(other);
      }
    }
    row_left[pivot->first] = false;
    matrix.columns[column].clear();
  }
  SparseMatrix rest;
  std::vector<u64> new_row(matrix.rows);
  for (u64 row = 0; row < matrix.rows; ++row) new_row[row] = row_left[row] ? rest.rows++ : 0;
  for (const u64 column : kept) {
    auto& entries = rest.columns.emplace_back();
    for (const auto& [row, value] : matrix.columns[column]) entries[new_row[row]] = value;
  }
  const u64 removed = matrix.rows - rest.rows;
  matrix = std::move(rest);
  return removed;
}

}  // namespace

SmithForm smith_form(SparseMatrix matrix) {
  SmithForm form{.ones = remove_units(matrix)};
  const u64 side = std::min<u64>(matrix.rows, matrix.columns.size());
  if (side == 0) return form;
  // The Hermite form makes the matrix square, and FLINT can then work modulo its determinant.
  Dense tall(matrix);
  Dense hermite(std::max<u64>(matrix.rows, matrix.columns.size()), side);
  fmpz_mat_hnf(hermite.get(), tall.get());
  Dense square(side, side);
  for (u64 cell = 0; cell < side * side; ++cell)
    fmpz_set(square.at(cell / side, cell % side), hermite.at(cell / side, cell % side));
  Dense smith(side, side);
  fmpz_mat_snf(smith.get(), square.get());
  for (u64 i = 0; i < side; ++i) {
    if (const mpz_class entry = absolute(smith.at(i, i)); entry == 1) {
      ++form.ones;
    } else {
      form.others.push_back(entry);
    }
  }
  return form;
}

mpz_class absolute_determinant(SparseMatrix square) {
  if (square.rows != square.columns.size()) throw std::logic_error("a determinant needs a square");
  remove_units(square);
  Dense result(1, 1);
  fmpz_mat_det(result.at(0, 0), Dense(square).get());
  return absolute(result.at(0, 0));
}

}  // namespace nimbit::identities
