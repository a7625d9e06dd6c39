// The counting build of the emulator, for `./dev kernels`. Its kernels are compiled with calls to
// the functions below before each access to memory, as for the Linux kernel's address sanitizer.
// They count the sectors, of 32 bytes each, that a block touches in the device's memory. When the
// program ends, it prints the host's waits, and then each kernel's address and counts.
#include <cinttypes>
#include <cstdio>
#include <unordered_set>

#include "simt/scheduler.hpp"

namespace {

constexpr std::uintptr_t kSectorBytes = 32;

class Counter {
 public:
  Counter() {
    simt::take_sectors = [] {
      const std::uint64_t count = touched().size();
      touched().clear();
      return count;
    };
  }
  Counter(const Counter&) = delete;
  Counter& operator=(const Counter&) = delete;

  ~Counter() {
    const simt::Counters counters = simt::counters();
    std::printf("waits %" PRIu64 "\n", counters.waits);
    for (const auto& [address, work] : counters.kernels) {
      std::printf("%p %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", address,
                  work.launches, work.thin_launches, work.passes, work.lane_passes,
                  work.sectors * kSectorBytes);
    }
  }

  static void touch(const void* address) {
    if (simt::is_on_device(address))
      touched().insert(reinterpret_cast<std::uintptr_t>(address) / kSectorBytes);
  }

 private:
  static std::unordered_set<std::uintptr_t>& touched() {
    static std::unordered_set<std::uintptr_t> sectors;
    return sectors;
  }
};

void touch(const void* address) {
  // The library's templates may be linked in their instrumented form, and so come here again.
  thread_local bool busy = false;
  if (busy || !simt::is_in_kernel()) return;
  busy = true;
  // It is made after the emulator's state, and so ends before that.
  static const Counter counter;
  Counter::touch(address);
  busy = false;
}

}  // namespace

// NOLINTBEGIN(*-reserved-identifier,cert-dcl*,readability-identifier-naming): the compiler's names
#define SIMT_HOOKS(size)                                                               \
  extern "C" void __asan_load##size##_noabort(const void* address) { touch(address); } \
  extern "C" void __asan_store##size##_noabort(const void* address) { touch(address); }
SIMT_HOOKS(1)
SIMT_HOOKS(2)
SIMT_HOOKS(4)
SIMT_HOOKS(8)
SIMT_HOOKS(16)
SIMT_HOOKS(N)
extern "C" void __asan_handle_no_return() {}
extern "C" void __asan_before_dynamic_init(const char* /*file*/) {}
extern "C" void __asan_after_dynamic_init() {}
// NOLINTEND(*-reserved-identifier,cert-dcl*,readability-identifier-naming)
