#include <cstdlib>

#include "host/base/flint.hpp"
#include "host/base/machine.hpp"

namespace nimbit {
namespace {

void (*exhausted)() = nullptr;

void* checked(void* memory, std::size_t bytes) {
  if (memory == nullptr && bytes > 0) exhausted();
  return memory;
}

void* allocate(std::size_t bytes) { return checked(std::malloc(bytes), bytes); }
void* allocate_zeros(std::size_t count, std::size_t bytes) {
  return checked(std::calloc(count, bytes), count);
}
void* resize(void* memory, std::size_t bytes) {
  return checked(std::realloc(memory, bytes), bytes);
}

}  // namespace

void on_exhausted_number_memory(void (*handler)()) {
  exhausted = handler;
  mp_set_memory_functions(
      allocate, [](void* memory, std::size_t, std::size_t bytes) { return resize(memory, bytes); },
      nullptr);
  __flint_set_memory_functions(allocate, allocate_zeros, resize, std::free);
}

}  // namespace nimbit
