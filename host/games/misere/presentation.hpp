// Names the elements of a commutative monoid as words in its generators, and lists its relations.
#pragma once

#include <string>

#include "host/games/misere/checker.hpp"

namespace nimbit::misere {

// The generators are a, b, ..., z, a1, b1, and so on. A word is written as in GAP or SageMath.
struct Presentation {
  explicit Presentation(const Monoid& monoid);  // it has to be checked

  std::string text;                    // "<a,b | a^2=1, b^3=b>"
  std::vector<std::string> words;      // of each element, such as "a*b^2"
  std::vector<std::string> p_portion;  // the words of the elements in P
};

}  // namespace nimbit::misere
