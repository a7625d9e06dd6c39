// What this process may use of the machine.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "kernels/base/integers.hpp"

namespace nimbit {

inline constexpr u64 kMostThreads = 1024;

// Respects the affinity mask, a control group's quota, and the cores that Slurm has granted.
unsigned usable_cores();

// The cores that one control group's folder allows, rounded up; infinite if it sets no quota.
// `unified` is true for control groups of version 2.
double core_limit_in(const std::filesystem::path& group, bool unified);

// The bytes that one control group's folder still allows; infinite if it sets no limit.
double free_memory_in(const std::filesystem::path& group, bool unified);

// The free bytes of memory, or fewer if a limit of the process or its control group is lower.
double usable_memory();

// Throws a Refusal with the estimate, ending in `remedy`, unless `bytes` fit.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

// The most that the process has held, or if that is more, what it would hold with the largest
// amount that this thread has required since the last call.
double take_peak_memory();

// GMP and FLINT abort the process when memory runs out, and no exception may pass through them.
// This makes both call `handler` instead, which must not return. It affects the whole process, so
// it is for a program's main function, and the library never calls it.
void on_exhausted_number_memory(void (*handler)());

std::string describe_seconds(double seconds);  // "0.25 s", "3 min 20 s", "2 h 5 min"

std::string describe_bytes(double bytes);  // "1.5 GiB"

}  // namespace nimbit
