// Lowers the orders modulo many primes. Each order starts as a multiple of the true one, and loses
// a prime factor q whenever base^((p-1)/q^j) = 1. These tests do not depend on each other, so they
// wait in a queue, and run across SIMD lanes.
#pragma once

#include <array>

#include "kernels/numbers/base.hpp"

namespace nimbit::cpu {

class PowerQueue {
 public:
  explicit PowerQueue(Base base) : base_(base) {}

  void begin(u64* orders) { orders_ = orders; }

  // Gives an odd prime its first multiple of the order, and queues the tests of the factor 2. The
  // Jacobi symbol saves the first of them.
  void start(u32 owner, u64 prime) {
    const int symbol = jacobi(base_, prime);
    orders_[owner] = symbol == 0 ? 0 : (prime - 1) >> (symbol == 1 ? 1 : 0);
    add_if(symbol == 1 && prime % 4 == 1, owner, prime, 2, prime / 4);
  }

  // Tests base^exponent modulo the prime, and if that is 1, also exponent / factor and so on.
  void add(u32 owner, u64 prime, u64 factor, u64 exponent) {
    add_if(true, owner, prime, factor, exponent);
  }

  // To avoid a branch, it always writes the test to a free slot, and counts it only if wanted.
  void add_if(bool wanted, u32 owner, u64 prime, u64 factor, u64 exponent) {
    while (queued_ == kCapacity) run();
    const u32 slot = queued_;
    owners_[slot] = owner;
    primes_[slot] = prime;
    factors_[slot] = factor;
    exponents_[slot] = exponent;
    queued_ = slot + (wanted ? 1 : 0);
  }

  void finish() {
    while (queued_ > 0) run();
  }

 private:
  static constexpr std::size_t kCapacity = 1024;

  void run();

  Base base_;
  u64* orders_ = nullptr;
  u32 queued_ = 0;
  alignas(64) std::array<u32, kCapacity> owners_{};  // places in orders_
  alignas(64) std::array<u64, kCapacity> primes_{};
  alignas(64) std::array<u64, kCapacity> factors_{};
  alignas(64) std::array<u64, kCapacity> exponents_{};
  alignas(64) std::array<u32, kCapacity + 16> found_{};
};

}  // namespace nimbit::cpu
