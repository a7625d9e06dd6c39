#include "kernels/device/compiler.cuh"
#include "kernels/rows/cuda/evaluator.hpp"

namespace nimbit::cuda {
namespace {

// The top of each thread's stack stays in registers.
struct BlockStacks {
  i128 levels[Formula::kDeepestStack][kItemThreads];
};

// Writes `flags` for all rows if there are any, and otherwise `out` for the listed rows.
__global__ void evaluate_rows(DeviceSpan<const FormulaStep> steps,
                              DeviceSpan<const DeviceColumn> inputs, DeviceSpan<u8> flags,
                              DeviceSpan<const u32> rows, DeviceColumn out,
                              DeviceSpan<u32> failure) {
  auto& stacks = shared_memory<BlockStacks>();
  const u64 i = item_index();
  if (i >= flags.size() + rows.size()) return;
  const u32 row = flags.empty() ? rows[i] : static_cast<u32>(i);
  i128 top = 0;
  for (u32 s = 0, depth = 0; s < steps.size(); ++s) {
    const Operation operation = steps[s].operation;
    if (operands_of(operation) == 0) {
      stacks.levels[depth++][threadIdx.x] = top;
      top = operation == Operation::kName ? inputs[steps[s].input][row] : steps[s].number;
    } else {
      const bool has_two = operands_of(operation) == 2;
      top =
          apply(operation, has_two ? stacks.levels[--depth][threadIdx.x] : top, has_two ? top : 0);
    }
  }
  if (top == kFailure) atomicMax(&failure[0], ~row);
  if (flags.empty()) return out.set(i, top);
  flags[i] = top != 0 ? 1 : 0;
}

// Bin i counts the value i - 1, and one more bin counts all the others.
constexpr u32 kBins = 2048;
constexpr u32 kRowsInABlock = 1 << 15;

struct BlockBins {
  u32 counts[kBins];
};

__global__ void count_values(DeviceColumn column, u64 first, u64 end, DeviceSpan<u32> bins,
                             DeviceSpan<i128> others) {
  u32* counts = shared_memory<BlockBins>().counts;
  for (u32 bin = threadIdx.x; bin < kBins; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  first += u64{blockIdx.x} * kRowsInABlock;
  for (u64 row = first + threadIdx.x; row < lesser(end, first + kRowsInABlock); row += blockDim.x) {
    const i128 value = column[row];
    if (const u128 bin = static_cast<u128>(value) + 1; bin < kBins) {
      atomicAdd(&counts[low_word(bin)], 1U);
    } else {
      others[atomicAdd(&bins[kBins], 1U)] = value;
    }
  }
  __syncthreads();
  for (u32 bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    if (counts[bin] != 0) atomicAdd(&bins[bin], counts[bin]);
  }
}

}  // namespace

Evaluator::Evaluator(Stream& stream, std::span<const Formula> formulas,
                     std::span<const DeviceColumn> inputs)
    : stream_(stream), inputs_(inputs.size()), failure_(1) {
  for (const Formula& formula : formulas)
    upload(stream, formula.steps, steps_.emplace_back(formula.steps.size()).all());
  if (!inputs.empty()) upload(stream, inputs, inputs_.all());
  stream.wait();
}

void Evaluator::test(std::size_t formula, DeviceSpan<u8> flags) {
  clear(stream_, failure_.all());
  launch(stream_, each_of(flags.size()), NIMBIT_KERNEL(evaluate_rows), steps_.at(formula).all(),
         inputs_.all(), flags, DeviceSpan<const u32>{}, DeviceColumn{}, failure_.all());
}

void Evaluator::evaluate(std::size_t formula, DeviceSpan<const u32> rows, DeviceColumn out) {
  launch(stream_, each_of(rows.size()), NIMBIT_KERNEL(evaluate_rows), steps_.at(formula).all(),
         inputs_.all(), DeviceSpan<u8>{}, rows, out, failure_.all());
}

u32 Evaluator::first_failure() { return ~download_one(stream_, failure_.all(), 0); }

ValueCounter::ValueCounter(Stream& stream, u64 most_rows)
    : stream_(stream), bins_(kBins + 1), others_(most_rows) {}

void ValueCounter::count(DeviceColumn column, u64 first, u64 end, i128 shift, Histogram& out) {
  clear(stream_, bins_.all());
  launch(stream_, {divide_up(end - first, kRowsInABlock), kItemThreads},
         NIMBIT_KERNEL(count_values), column, first, end, bins_.all(), others_.all());
  std::vector<u32> bins(bins_.size());
  download(stream_, bins_.all(), bins.data());
  for (u32 bin = 0; bin < kBins; ++bin) {
    if (bins[bin] != 0) out.add(shift + bin - 1, bins[bin]);
  }
  std::vector<i128> others(bins.back());
  if (!others.empty()) download(stream_, others_.first(others.size()), others.data());
  for (const i128 value : others) out.add(shift + value);
}

}  // namespace nimbit::cuda
