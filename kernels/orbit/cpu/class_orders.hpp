// The orders modulo the primes N = 2n + 1 of one residue class. An odd prime q of n is missing from
// the order exactly when base^(n/q) = 1 or -1. The q are found by a second sieve over the class,
// and each hit on a prime N goes straight to such a test.
//
// Nothing is divided out of n. Each N keeps the product s of the factors found, as a float. If s
// falls short of n, the rest is one large prime, and the exponent of its test is s itself.
#pragma once

#include "kernels/orbit/cpu/large_primes.hpp"
#include "kernels/orbit/cpu/power_queue.hpp"
#include "kernels/orbit/cpu/prime_functions.hpp"

namespace nimbit::cpu {

// Primes, and if they were asked for, the orders modulo them and the exponents of their tests.
struct PrimeBatch {
  std::span<const u64> primes;
  std::span<const u64> orders;
  const PrimeExponents* tests = nullptr;
  std::span<const u32> ranks{};  // of the primes in `tests`
};

enum class ClassGoal : u8 {
  kList,       // the primes
  kOrders,     // the primes and their orders
  kOddPart,    // the primes whose order has the whole odd part of N - 1
  kPrimitive,  // of those, the ones where the base is no square
};

// One thread's working memory for reaching a ClassGoal.
struct ClassWork {
  ClassWork(const SievingPrimes& of_sieving, Base of_base, FilterPlan of_plan)
      : sieving(of_sieving), base(of_base), plan(std::move(of_plan)), queue(of_base) {}

  const SievingPrimes& sieving;
  Base base;
  FilterPlan plan;
  std::vector<u64> wheel_primes;  // every odd prime of the wheel, and perhaps others
  u64 sieved_to = 0;              // the last sieving prime or large prime
  PowerQueue queue;
  std::optional<PrimeExponents> tests;  // if the exponents are wanted

  // These have an element for each set bit.
  Buffer<u32> cells;
  Buffer<float> products;
  Buffer<u64> rests;  // in place of the products, where the sieving primes stop short of the root
  Buffer<u64> primes;
  Buffer<u64> orders;
};

// The class has been sieved, and its bits are used up. The result lies in `work`.
PrimeBatch find_class_orders(SievedClass& sieved, const Strides& strides, ClassGoal goal,
                             ClassWork& work);

}  // namespace nimbit::cpu
