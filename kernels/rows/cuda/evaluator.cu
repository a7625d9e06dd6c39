#include "kernels/device/compiler.cuh"
#include "kernels/rows/cuda/evaluator.hpp"
#include "kernels/rows/functions.hpp"

namespace nimbit::cuda {
namespace {

// The top of each thread's stack stays in registers. A guard may hold one more value than a
// formula.
struct BlockStacks {
  i128 levels[Formula::kDeepestStack + 1][kItemThreads];
};

struct Interpreter {
  DeviceSpan<const FormulaStep> steps;
  DeviceSpan<const DeviceColumn> inputs;

  // Returns the top of the stack. The values below it lie in the levels from 1 on.
  __device__ i128 run(u32 row, BlockStacks& stacks) const {
    i128 top = 0;
    for (u32 s = 0, depth = 0; s < steps.size(); ++s) {
      const Operation operation = steps[s].operation;
      if (operands_of(operation) == 0) {
        stacks.levels[depth++][threadIdx.x] = top;
        top = operation == Operation::kName ? inputs[steps[s].input][row] : steps[s].number;
      } else if (operation == Operation::kIf) {
        depth -= 2;
        top = choose(stacks.levels[depth][threadIdx.x], stacks.levels[depth + 1][threadIdx.x], top);
      } else {
        const bool has_two = operands_of(operation) == 2;
        top = apply(operation, has_two ? stacks.levels[--depth][threadIdx.x] : top, top);
      }
    }
    return top;
  }
};

// Writes `flags` if there are any, and otherwise `out`, for one row after another.
__global__ void evaluate_rows(Interpreter formula, DeviceRows rows, DeviceSpan<u8> flags,
                              DeviceColumn out, DeviceSpan<u32> failure) {
  auto& stacks = shared_memory<BlockStacks>();
  const u64 i = item_index();
  if (!rows.has(i)) return;
  const i128 value = formula.run(rows[i], stacks);
  if (value == kFailure) atomicMax(&failure[0], ~rows[i]);
  if (flags.empty()) return out.set(i, value);
  flags[i] = value != 0 ? 1 : 0;
}

// Lists the rows for which the guard holds. The others get 0 as the call's result.
__global__ void list_reached(Interpreter guard, DeviceRows rows, DeviceSpan<u32> reached,
                             DeviceSpan<u32> count, DeviceColumn result) {
  auto& stacks = shared_memory<BlockStacks>();
  const u64 i = item_index();
  if (!rows.has(i)) return;
  const i128 holds = guard.run(rows[i], stacks);
  if (holds == 0 || holds == kFailure) return result.set(rows[i], 0);
  reached[atomicAdd(&count[0], 1U)] = rows[i];
}

template <Operation kFamily>
__global__ void call_function(Operation operation, Interpreter operands, DeviceRows rows,
                              TrialPrimes trial, bool use_doubles, DeviceColumn result) {
  auto& stacks = shared_memory<BlockStacks>();
  const u64 i = item_index();
  if (!rows.has(i)) return;
  stacks.levels[operands_of(kFamily)][threadIdx.x] = operands.run(rows[i], stacks);
  const auto operand = [&](u32 which) -> i128 {
    return which < operands_of(kFamily) ? stacks.levels[which + 1][threadIdx.x] : 0;
  };
  const Operands x{.a = operand(0), .b = operand(1), .c = operand(2), .d = operand(3)};
  if (x.has_failure()) return result.set(rows[i], kFailure);
  if constexpr (kFamily == Operation::kIsPrime) {
    result.set(rows[i], primality(x.a, [](u64 odd) { return is_odd_prime(odd); }));
  } else if constexpr (kFamily == Operation::kPhi) {
    result.set(rows[i], unit_function<ByRho>(operation, x.a, trial));
  } else if constexpr (kFamily == Operation::kOrder) {
    result.set(rows[i], order_function<ByRho>(operation, x, trial));
  } else {
    result.set(rows[i], power_function(operation, x, use_doubles));
  }
}

auto kernel_of(Operation costly) {
  switch (family_of(costly)) {
    case Operation::kIsPrime:
      return NIMBIT_KERNEL(call_function<Operation::kIsPrime>);
    case Operation::kPhi:
      return NIMBIT_KERNEL(call_function<Operation::kPhi>);
    case Operation::kOrder:
      return NIMBIT_KERNEL(call_function<Operation::kOrder>);
    default:
      return NIMBIT_KERNEL(call_function<Operation::kPowerMod>);
  }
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

Evaluator::Evaluator(Stream& stream, std::span<const Formula> formulas, Inputs inputs)
    : stream_(stream), inputs_(std::move(inputs)), reached_count_(1), failure_(1) {
  std::size_t most_calls = 0;
  for (const Formula& formula : formulas) {
    Program& program =
        programs_.emplace_back(Program{.cut{formula.steps, inputs_.is_costly}, .steps{}});
    const auto store = [&](FormulaView steps) {
      upload(stream, steps, program.steps.emplace_back());
    };
    for (const CutFormula::Call& call : program.cut.calls) {
      store(call.guard);
      store(call.operands);
    }
    store(program.cut.rest);
    most_calls = std::max(most_calls, program.cut.calls.size());
  }
  const auto words = [&] { return call_words_.emplace_back(inputs_.most_rows).all(); };
  for (std::size_t i = 0; i < most_calls; ++i)
    inputs_.columns.push_back({.low = words(), .high = words()});
  reached_ = DeviceArray<u32>(most_calls > 0 ? inputs_.most_rows : 0);
  upload(stream, inputs_.columns, columns_);
}

void Evaluator::run(const Program& program, DeviceRows rows, DeviceSpan<u8> flags,
                    DeviceColumn out) {
  const auto interpreter = [&](std::size_t part) {
    return Interpreter{.steps = program.steps[part].all(), .inputs = columns_.all()};
  };
  for (std::size_t i = 0; i < program.cut.calls.size(); ++i) {
    const CutFormula::Call& call = program.cut.calls[i];
    const DeviceColumn result = inputs_.columns[inputs_.is_costly.size() + i];
    DeviceRows reached = rows;
    if (!call.guard.empty()) {
      clear(stream_, reached_count_.all());
      launch(stream_, each_of(rows.most), NIMBIT_KERNEL(list_reached), interpreter(2 * i), rows,
             reached_.all(), reached_count_.all(), result);
      reached = {.most = rows.most, .listed = reached_.all(), .count = reached_count_.all()};
    }
    if (call.step.operation == Operation::kName) {
      inputs_.load(call.step.input, reached, result);
    } else {
      launch(stream_, each_of(rows.most), kernel_of(call.step.operation), call.step.operation,
             interpreter(2 * i + 1), reached, inputs_.trial, inputs_.use_doubles, result);
    }
  }
  launch(stream_, each_of(rows.most), NIMBIT_KERNEL(evaluate_rows),
         interpreter(program.steps.size() - 1), rows, flags, out, failure_.all());
}

void Evaluator::test(std::size_t formula, DeviceSpan<u8> flags) {
  clear(stream_, failure_.all());
  run(programs_.at(formula), {.most = flags.size()}, flags, {});
}

void Evaluator::evaluate(std::size_t formula, DeviceSpan<const u32> listed, DeviceColumn out) {
  run(programs_.at(formula), {.most = listed.size(), .listed = listed}, {}, out);
}

u32 Evaluator::first_failure() { return ~download_one(stream_, failure_.all(), 0); }

ValueCounter::ValueCounter(Stream& stream, u64 most_rows)
    : stream_(stream), bins_(kBins + 1), others_(most_rows) {}

void ValueCounter::count(DeviceColumn column, u64 first, u64 end, i128 shift, Histogram& out) {
  clear(stream_, bins_.all());
  launch(stream_, {divide_up(end - first, kRowsInABlock), kItemThreads},
         NIMBIT_KERNEL(count_values), column, first, end, bins_.all(), others_.all());
  const auto bins = download(stream_, bins_.all());
  for (u32 bin = 0; bin < kBins; ++bin) {
    if (bins[bin] != 0) out.add(shift + bin - 1, bins[bin]);
  }
  for (const i128 value : download(stream_, others_.first(bins.back()))) out.add(shift + value);
}

}  // namespace nimbit::cuda
