#include "host/games/lattice/polyhedron.hpp"

#include <isl/constraint.h>
#include <isl/lp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include "host/base/errors.hpp"

namespace nimbit::lattice {
namespace {

// Limits isl's allocations and pivots in one query, because a deadline cannot interrupt isl.
constexpr u64 kMostOperations = 20'000'000;

template <class Object, auto kFree>
struct Release {
  void operator()(Object* object) const { kFree(object); }
};

template <class Object, auto kFree>
using Owned = std::unique_ptr<Object, Release<Object, kFree>>;

using IslValue = Owned<isl_val, isl_val_free>;
using IslPoint = Owned<isl_point, isl_point_free>;
using IslSet = Owned<isl_set, isl_set_free>;

isl_ctx* context() {
  thread_local const auto owned = [] {
    Owned<isl_ctx, isl_ctx_free> made(isl_ctx_alloc());
    if (!made) throw std::bad_alloc();
    isl_options_set_on_error(made.get(), ISL_ON_ERROR_CONTINUE);
    isl_ctx_set_max_operations(made.get(), kMostOperations);
    return made;
  }();
  return owned.get();
}

// isl propagates a failure through later calls, so checking the last result covers them all.
void check_isl(bool succeeded) {
  isl_ctx_reset_operations(context());
  const isl_error error = isl_ctx_last_error(context());
  if (succeeded && error == isl_error_none) return;
  const char* last = isl_ctx_last_error_msg(context());
  const std::string message = last != nullptr ? last : "no reason given";
  isl_ctx_reset_error(context());
  if (error == isl_error_quota) throw Undecided("it poses a question that is too hard for isl");
  throw MachineFailure("isl failed: " + message);
}

mpz_class take_integer(isl_val* taken) {
  const IslValue value(taken);
  check_isl(isl_val_is_int(value.get()) == isl_bool_true);
  const isl_size count = isl_val_n_abs_num_chunks(value.get(), sizeof(mp_limb_t));
  check_isl(count >= 0);
  mpz_class integer;
  mp_limb_t* const limbs = mpz_limbs_write(integer.get_mpz_t(), count + 1);
  limbs[0] = 0;  // isl may count one limb for zero, and write none
  check_isl(isl_val_get_abs_num_chunks(value.get(), sizeof(mp_limb_t), limbs) >= 0);
  mpz_limbs_finish(integer.get_mpz_t(), isl_val_sgn(value.get()) * count);
  return integer;
}

// Not every isl is built on GMP, so integers cross as their limbs.
isl_val* isl_integer(const mpz_class& integer) {
  isl_val* const size =
      isl_val_int_from_chunks(context(), mpz_size(integer.get_mpz_t()), sizeof(mp_limb_t),
                              mpz_limbs_read(integer.get_mpz_t()));
  return integer < 0 ? isl_val_neg(size) : size;
}

LongPoint coordinates(const IslPoint& point, isl_size dimensions) {
  LongPoint y;
  for (int axis = 0; axis < dimensions; ++axis) {
    y.push_back(take_integer(isl_point_get_coordinate_val(point.get(), isl_dim_set, axis)));
  }
  return y;
}

isl_aff* affine(isl_basic_set* set, const Vec& form, const mpz_class& constant) {
  isl_aff* sum = isl_aff_zero_on_domain(isl_local_space_from_space(isl_basic_set_get_space(set)));
  for (std::size_t axis = 0; axis < form.size(); ++axis) {
    if (form[axis] == 0) continue;
    sum = isl_aff_set_coefficient_val(sum, isl_dim_in, static_cast<int>(axis),
                                      isl_val_int_from_si(context(), form[axis]));
  }
  return isl_aff_set_constant_val(sum, isl_integer(constant));
}

}  // namespace

HalfSpace HalfSpace::opposite() const {
  HalfSpace other{form, -constant - 1};
  for (i64& coefficient : other.form) coefficient = -coefficient;
  return other;
}

HalfSpace HalfSpace::before(const LongPoint& offset) const {
  HalfSpace moved = *this;
  for (std::size_t axis = 0; axis < form.size(); ++axis)
    moved.constant += form[axis] * offset[axis];
  return moved;
}

HalfSpace at_least(std::size_t dimensions, std::size_t axis, const mpz_class& bound) {
  HalfSpace half{Vec(dimensions), -bound};
  half.form[axis] = 1;
  return half;
}

Polyhedron::Polyhedron(isl_basic_set* set) : set_(set, isl_basic_set_free) {
  check_isl(set != nullptr);
}

Polyhedron::Polyhedron(std::size_t dimensions)
    : Polyhedron(isl_basic_set_nat_universe(
          isl_space_set_alloc(context(), 0, static_cast<unsigned>(dimensions)))) {}

Polyhedron Polyhedron::cut(const HalfSpace& half) const {
  return Polyhedron(isl_basic_set_add_constraint(
      isl_basic_set_copy(set_.get()),
      isl_inequality_from_aff(affine(set_.get(), half.form, half.constant))));
}

bool Polyhedron::is_empty() const {
  const isl_bool empty = isl_basic_set_is_empty(set_.get());
  check_isl(empty != isl_bool_error);
  return empty == isl_bool_true;
}

LongPoint Polyhedron::least_point() const {
  const IslPoint point(isl_set_sample_point(isl_basic_set_lexmin(isl_basic_set_copy(set_.get()))));
  check_isl(isl_point_is_void(point.get()) == isl_bool_false);
  return coordinates(point, isl_basic_set_dim(set_.get(), isl_dim_set));
}

std::vector<LongPoint> Polyhedron::points() const {
  const IslSet set(isl_set_from_basic_set(isl_basic_set_copy(set_.get())));
  std::vector<IslPoint> found;
  const auto keep = [](isl_point* point, void* list) {
    IslPoint owned(point);
    isl_ctx_reset_operations(context());
    try {
      static_cast<std::vector<IslPoint>*>(list)->push_back(std::move(owned));
    } catch (const std::bad_alloc&) {
      // An exception must not pass through C.
      return isl_stat_error;
    }
    return isl_stat_ok;
  };
  check_isl(isl_set_foreach_point(set.get(), keep, &found) == isl_stat_ok);
  std::vector<LongPoint> all;
  all.reserve(found.size());
  for (const IslPoint& point : found) {
    all.push_back(coordinates(point, isl_basic_set_dim(set_.get(), isl_dim_set)));
  }
  return all;
}

mpz_class Polyhedron::lower_bound(const Vec& form) const {
  const Owned<isl_aff, isl_aff_free> objective(affine(set_.get(), form, 0));
  return take_integer(isl_val_floor(isl_basic_set_min_lp_val(set_.get(), objective.get())));
}

std::optional<LongPoint> least_positive_form(std::size_t dimensions,
                                             const std::vector<Vec>& rules) {
  // Coordinate 0 bounds the sum of the others, so that the least point has the least sum.
  Vec slack(dimensions + 1, -1);
  slack[0] = 1;
  Polyhedron forms = Polyhedron(dimensions + 1).cut({.form = slack, .constant = 0});
  for (std::size_t axis = 1; axis <= dimensions; ++axis)
    forms = forms.cut(at_least(dimensions + 1, axis, 1));
  // isl slows down with every inequality, and few rules matter. So each round adds only the rule
  // that the best form so far violates most.
  while (!forms.is_empty()) {
    const LongPoint least = forms.least_point();
    LongPoint form(least.begin() + 1, least.end());
    const Vec* worst = nullptr;
    mpz_class worst_value = 1;
    for (const Vec& rule : rules) {
      const mpz_class value = HalfSpace{rule, 0}.before(form).constant;
      if (value >= worst_value) continue;
      worst = &rule;
      worst_value = value;
    }
    if (worst == nullptr) return form;
    Vec rule = *worst;
    rule.insert(rule.begin(), 0);
    forms = forms.cut({.form = rule, .constant = -1});
  }
  return std::nullopt;
}

}  // namespace nimbit::lattice
