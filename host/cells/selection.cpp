#include "host/cells/selection.hpp"

namespace nimbit {

Selection Selection::whole(const LongPoint& sides) {
  Selection all{LongPoint(sides.size()), {}};
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    all.runs.push_back({all.origin, sides[axis]});
    all.runs.back().step[axis] = 1;
  }
  return all;
}

LongPoint Selection::counts() const {
  LongPoint each;
  for (const Run& run : runs) each.push_back(run.count);
  return each;
}

mpz_class Selection::cells() const {
  mpz_class product = 1;
  for (const Run& run : runs) product *= run.count;
  return product;
}

LongPoint Selection::position(mpz_class cell) const {
  LongPoint at = origin;
  for (auto run = runs.rbegin(); run != runs.rend(); cell /= run->count, ++run) {
    const mpz_class index = cell % run->count;
    for (std::size_t axis = 0; axis < at.size(); ++axis) at[axis] += index * run->step[axis];
  }
  return at;
}

void Selection::narrow(std::size_t run, const mpz_class& first, const mpz_class& count) {
  for (std::size_t axis = 0; axis < origin.size(); ++axis)
    origin[axis] += first * runs[run].step[axis];
  runs[run].count = count;
}

}  // namespace nimbit
