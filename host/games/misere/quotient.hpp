// Finds the misere quotient of a heap game, heap by heap; checker.hpp defines the terms. A new heap
// mostly has an old element as its image. Where none will do, the quotient is read off the exact
// set of P-positions. Once the images of the heaps repeat for long enough, the periodicity theorem
// of Plambeck and Siegel shows that the quotient is that of all heaps.
#pragma once

#include <gmpxx.h>

#include "host/games/misere/checker.hpp"
#include "host/games/misere/position_sets.hpp"
#include "host/games/rules/move_set.hpp"
#include "host/games/rules/periodicity.hpp"
#include "host/include/nimbit/solve.hpp"

namespace nimbit::misere {

// A subtraction game of one heap as an octal code, without the moves longer than kLargestHeap.
HeapRules as_octal_code(const MoveSet& one_heap);

class QuotientSearch {
 public:
  using Growth = MisereQuotient::Growth;

  explicit QuotientSearch(const HeapRules& rules);

  // Goes on until it knows this heap's image. It throws Undecided at the deadline or at a limit,
  // and then still has the quotient for the heaps before.
  void reach(const mpz_class& heap, const Deadline& deadline);

  // As reach(), but the error also says how far the quotient is known.
  void require(const mpz_class& heap, const Deadline& deadline);

  [[nodiscard]] const CheckedQuotient& quotient() const { return quotient_; }
  [[nodiscard]] u64 last_heap() const { return quotient_.images().size() - 1; }
  [[nodiscard]] const std::vector<Growth>& growth() const { return growth_; }

  // Set once the quotient is that of all heaps.
  [[nodiscard]] const std::optional<Periodicity>& period() const { return period_; }

  // Both need heaps that were reached.
  [[nodiscard]] Element image(const mpz_class& heap) const;
  [[nodiscard]] Element image(std::span<const mpz_class> heaps) const;

  // The fewest heaps that, added to positions with these images, give them different outcomes.
  [[nodiscard]] std::vector<u64> tell_apart(Element x, Element y) const;

 private:
  bool add_with_old_image(const Deadline& deadline);
  void add_from_sets(const Deadline& deadline);

  CheckedQuotient quotient_;
  PositionSets sets_;
  std::map<CheckedQuotient::Elements, Element> image_for_options_;
  std::vector<Growth> growth_;
  std::optional<Periodicity> period_;
};

// The least period and preperiod of the heaps' images, if the theorem proves a period.
std::optional<Periodicity> period_of(const CheckedQuotient& quotient);

// The generators are a, b, ..., z, a1, b1, and so on. A word is written as in GAP or SageMath.
struct Presentation {
  explicit Presentation(const Monoid& monoid);  // `monoid` must already have been checked

  std::string text;                    // "<a,b | a^2=1, b^3=b>"
  std::vector<std::string> words;      // of each element, such as "a*b^2"
  std::vector<std::string> p_portion;  // the words of the elements in P
};

}  // namespace nimbit::misere
