#include "kernels/orbit/cpu/power_queue.hpp"

#include "kernels/numbers/cpu/powers.hpp"
#include "kernels/numbers/divisor.hpp"

namespace nimbit::cpu {

void PowerQueue::run() {
  const std::size_t units = find_unit_powers(base_, Units::kOne, std::span(primes_).first(queued_),
                                             exponents_.data(), found_.data());
  queued_ = 0;
  for (const u32 test : std::span(found_).first(units)) {
    const u32 owner = owners_[test];
    const u64 factor = factors_[test];
    const auto divide = [=](u64 x) { return factor == 2 ? x / 2 : divide_words(x, factor); };
    orders_[owner] = divide(orders_[owner]);
    const u64 next = divide(exponents_[test]);
    add_if(next * factor == exponents_[test], owner, primes_[test], factor, next);
  }
}

}  // namespace nimbit::cpu
