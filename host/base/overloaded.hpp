// Joins lambdas for std::visit, which does not compile if an alternative has none.
#pragma once

namespace nimbit {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace nimbit
