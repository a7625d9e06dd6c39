#include "host/include/nimbit/machine.hpp"

#include "host/base/machine.hpp"
#include "host/games/census/census.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/jobs/call.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep.hpp"
#include "host/orbit/terms.hpp"
#include "host/rows/groups.hpp"
#include "kernels/base/simd.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/device/nvrtc.hpp"

namespace nimbit {
namespace {

void expect(const char* what, const mpz_class& found, u64 published) {
  if (found == published) return;
  throw Mismatch(fmt::format("{} is {}, and should be {}", what, found.get_str(), published));
}

// The fast back ends are compared with the reference, and the reference with what is published.
void test_reference() {
  const RunOptions run{.backend = Backend::kReference};
  const auto of_m = [&](u64 m, const char* stat) {
    return sum_of(run_sweep({{m, 1}, parse_stats(stat)}, {run}).totals.stats[0]);
  };
  expect("A137605(42)", of_m(42, "steps"), 40);
  expect("A137604(51)", of_m(51, "sum"), 1275);
  expect("A096259(12)", of_m(12, "go"), 792);
  expect("A135303(63)", of_m(64, "coaches"), 9);
  expect("the order of 2 modulo 2^61 - 1", of_m(u64{1} << 60, "order"), 61);
  expect("the number of terms of A137606 up to 262",
         run_sweep({{1, 262}, {}, {Subset::kFull}}, {run}).totals.count, 61);
  const CensusSource census(
      {all_sets({.largest = {7, 7}, .moves = 3}), {.play = {.grundy = true}}, "period"});
  expect("the longest Grundy period of three moves up to 7, that of 2,5,7",
         census.run({run}, nullptr).totals.stats[0].max_low, 22);
  const TableJob nim{{4, 4}, {{1, 0}, {2, 0}, {3, 0}, {0, 1}, {0, 2}, {0, 3}}, {.grundy = true}};
  expect("the sum of x XOR y below 4", fill_table(nim, {run}).totals.sum, 24);
}

void test_fast(Backend backend) {
  const Window all{1, kLargestM};
  self_test_sweep({all, parse_stats("steps,period,order,coaches,term:1000")}, backend);
  self_test_sweep({all, parse_stats("order"), {Subset::kFull}}, backend);
  self_test_sweep({all, parse_stats("sum,go")}, backend);
  for (const Subset selection : {Subset::kAll, Subset::kPrimes, Subset::kPrimitive})
    self_test_sweep({all, parse_stats("sign,index,cycle,cosets"), {selection, false, -10}},
                    backend);
  SweepJob question{all, {}};
  ask(question, "2m");
  self_test_sweep(question, backend);
  self_test_terms(backend);
  self_test_tables(backend);
  self_test_census(backend);
}

}  // namespace

const char* version() { return NIMBIT_VERSION; }

double free_memory() { return usable_memory(); }

Machine survey_machine() {
  const cuda::Inventory inventory = cuda::list_devices();
  Machine machine{cpu::simd_level(), usable_cores(), usable_memory(), {}, inventory.problem};
  for (const cuda::Device& device : inventory.devices)
    machine.devices.push_back({device.name, device.major, device.minor, device.memory});
  try {
    machine.nvrtc = cuda::describe_nvrtc();
  } catch (const KernelError& error) {
    machine.why_no_nvrtc = error.what();
  }
  return machine;
}

void self_test(Backend backend, int device) {
  if (backend == Backend::kAuto) throw Refusal("a self-test is of one back end", "name it");
  make_call({}, "", [&](Call& /*call*/) {
    if (backend == Backend::kCuda) cuda::use_device(device);
    if (backend == Backend::kReference) return test_reference();
    test_fast(backend);
  });
}

}  // namespace nimbit
