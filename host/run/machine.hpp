// What this process may use of the machine.
#pragma once

#include <string>
#include <string_view>

#include "kernels/common/integers.hpp"

namespace nimbit {

inline constexpr u64 kMostThreads = 1024;

// Respects the affinity mask, as Slurm and taskset set it.
unsigned usable_cores();

// Respects the process's limits and its control group's.
double usable_memory();

// Throws a Refusal with the estimate, ending in `remedy`, unless `bytes` fit.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

// "1.5 GiB"
std::string describe_bytes(double bytes);

}  // namespace nimbit
