#include "kernels/orbit/cuda/factorer.hpp"

namespace nimbit::cuda {
namespace {

// What the first stage leaves of a number is 1 or a prime if it is no larger than this.
u64 surely_prime(const SievingView& sieving, Factorer::Start start) {
  const u64 cleared = start == Factorer::Start::kSieve ? sieving.bound : sieving.trial_bound;
  return cleared * cleared;
}

u64 most_odd_primes(u64 largest) {
  u64 count = 0;
  for (const u32 prime : {3U, 5U, 7U, 11U, 13U, 17U, 19U, 23U, 29U, 31U, 37U, 41U, 43U, 47U, 53U}) {
    largest /= prime;
    if (largest > 0) ++count;
  }
  return count;
}

struct Stages {
  FactorLists lists;
  QueueView<Unfactored> tests;
  QueueView<Unfactored> walks;
  u64 surely_prime;

  __device__ void test_rest(u64 rest, u32 owner) const {
    if (rest > surely_prime) tests.push({.rest = rest, .piece = rest, .owner = owner});
  }

  // A piece other than the rest is the smaller part of a split, so it fits an entry.
  __device__ void accept_prime(const Unfactored& number) const {
    if (number.piece == number.rest) return;
    lists.add(number.owner, static_cast<u32>(number.piece), &lists.heads[number.owner]);
    test_rest(odd_divisor(number.piece).strip(number.rest), number.owner);
  }
};

__global__ void divide_by_trial(RowNumbers rows, u32 minus, SievingView sieving,
                                FactorLists lists) {
  const u64 i = item_index();
  if (i >= rows.count) return;
  const u64 number = greater<u64>(rows.modulus(i) - minus, 1);
  u32 head = 0;
  for (u32 place = 0; place < FactorLists::kHeadPrimes; ++place)
    head |= sieving.primes[place].divides(number) ? 1U << place : 0;
  NIMBIT_UNROLL_BY_4
  for (u32 place = FactorLists::kHeadPrimes; place < sieving.trial_count; ++place) {
    if (!sieving.primes[place].divides(number)) continue;
    lists.at(i, head / FactorLists::kOneEntry) = 2 * place;
    head += FactorLists::kOneEntry;
  }
  lists.heads[i] = head;
}

__global__ void queue_rests(RowNumbers rows, u32 minus, SievingView sieving, Stages stages) {
  const u64 i = item_index();
  if (i >= rows.count || rows.modulus(i) == minus) return;
  FactorsLeft<u64> left{.rest = odd_part(rows.modulus(i) - minus), .head = stages.lists.heads[i]};
  while (left.head != 0) left.take(stages.lists, i, sieving);
  stages.test_rest(left.rest, static_cast<u32>(i));
}

// Tries one more witness.
__global__ void test_pieces(DeviceSpan<const Unfactored> numbers, Stages stages) {
  if (item_index() >= numbers.size()) return;
  Unfactored number = numbers[item_index()];
  const u32 base = witness(number.piece, number.witnesses++);
  if (!is_strong_probable_prime<u64>(Montgomery<u64>(number.piece), base)) {
    stages.walks.push(number);
  } else if (witness(number.piece, number.witnesses) != 0) {
    stages.tests.push(number);
  } else {
    stages.accept_prime(number);
  }
}

__global__ void split_pieces(DeviceSpan<const Unfactored> numbers, u32 batches, Stages stages) {
  if (item_index() >= numbers.size()) return;
  Unfactored number = numbers[item_index()];
  const Montgomery<u64> ring(number.piece);
  u64 part = 1;
  for (u32 i = 0; i < batches && part == 1; ++i) part = number.walk.advance(ring);
  if (part != 1) number = {.rest = number.rest, .piece = part, .owner = number.owner};
  if (part == 1) {
    stages.walks.push(number);
  } else if (part > stages.surely_prime) {
    stages.tests.push(number);
  } else {
    stages.accept_prime(number);
  }
}

}  // namespace

Factorer::Factorer(Stream& stream, const SievingView& sieving, Start start, u64 capacity,
                   u64 largest)
    : stream_(stream),
      sieving_(sieving),
      start_(start),
      heads_(capacity),
      entries_(capacity * most_odd_primes(largest)) {
  if (largest <= surely_prime(sieving, start)) return;
  queues_ = {.tests{stream, capacity}, .walks{stream, capacity}, .taken{stream, capacity}};
}

FactorLists Factorer::factor(RowNumbers rows, u32 minus) {
  const FactorLists found = lists(rows.count);
  const Grid grid = each_of(rows.count);
  if (start_ == Start::kTrialDivision)
    launch(stream_, grid, NIMBIT_KERNEL(divide_by_trial), rows, minus, sieving_, found);
  if (!queues_) return found;
  Queues& queues = *queues_;
  const auto stages = [&] {
    return Stages{.lists = found,
                  .tests = queues.tests.view(),
                  .walks = queues.walks.view(),
                  .surely_prime = surely_prime(sieving_, start_)};
  };
  const auto take = [&](Queue<Unfactored>& queue) {
    std::swap(queue, queues.taken);
    return queues.taken.take(stream_);
  };
  launch(stream_, grid, NIMBIT_KERNEL(queue_rests), rows, minus, sieving_, stages());
  for (u32 round = 0;; ++round) {
    const auto tests = take(queues.tests);
    launch(stream_, each_of(tests.size()), NIMBIT_KERNEL(test_pieces), tests, stages());
    const auto walks = take(queues.walks);
    if (tests.empty() && walks.empty()) return found;
    // A walk that has lasted long is likely to last longer, so the later rounds are longer.
    launch(stream_, each_of(walks.size()), NIMBIT_KERNEL(split_pieces), walks,
           1 + round * round / 16, stages());
  }
}

}  // namespace nimbit::cuda
