// Runs one kernel: blocks one after another in a seeded order, each thread a fiber.
#pragma once

#include <cstdint>
#include <functional>

#include "simt/control.hpp"

namespace simt {

inline constexpr unsigned kMostThreads = 1024;

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel,
              std::uint64_t seed);

// A kernel or its caller broke a rule of CUDA.
[[noreturn]] void fail(const char* what, int line = 0);

// A small generator that shares no code with anything that a sanitizer instruments.
std::uint64_t next_random(std::uint64_t& state);

void fill_with_garbage(void* memory, std::size_t bytes);

}  // namespace simt
