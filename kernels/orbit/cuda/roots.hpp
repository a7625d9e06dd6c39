// Least primitive roots, in stages: the group of each modulus, the factors of its size, and then
// the search, in which each step tries one factor with one candidate.
#pragma once

#include "kernels/numbers/functions.hpp"
#include "kernels/orbit/cuda/factorer.hpp"

namespace nimbit::cuda {

struct RootSearch {
  CyclicGroup group;
  u32 row;
  u32 small_candidates;  // a bit for each candidate below 32, if the group's prime is above 32
};

class RootFinder {
 public:
  RootFinder(Stream& stream, const SievingView& sieving, u64 most_rows, u64 largest);

  // Writes the roots as Evaluator::Inputs::load() does.
  void find(RowNumbers numbers, DeviceRows rows, DeviceColumn out);

 private:
  Stream& stream_;
  SievingView sieving_;
  DeviceArray<RootSearch> searches_;
  Queue<u64> sizes_;  // of the group of each search
  Factorer factorer_;
};

}  // namespace nimbit::cuda
