// Tells the sanitizer in use, if any, about switches between fibers and about what orders them.
// The emulator is built with SIMT_ASAN or SIMT_TSAN but without -fsanitize, so that only kernels
// are watched.
#pragma once

#include <cstddef>

#ifdef SIMT_ASAN
#include <sanitizer/asan_interface.h>
#endif
#ifdef SIMT_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace simt::sanitizers {

// A stack, and who ThreadSanitizer takes its code to be.
struct Context {
  const void* stack = nullptr;
  std::size_t stack_bytes = 0;
  void* identity = nullptr;
};

#ifdef SIMT_TSAN
inline constexpr bool kRaces = true;
inline void* own_identity() { return __tsan_get_current_fiber(); }
inline void* new_identity() { return __tsan_create_fiber(0); }
inline void become(void* identity) {
  __tsan_switch_to_fiber(identity, __tsan_switch_to_fiber_no_sync);
}
inline void release(void* token) { __tsan_release(token); }
inline void acquire(void* token) { __tsan_acquire(token); }
#else
inline constexpr bool kRaces = false;
inline void* own_identity() { return nullptr; }
inline void* new_identity() { return nullptr; }
inline void become(void* /*identity*/) {}
inline void release(void* /*token*/) {}
inline void acquire(void* /*token*/) {}
#endif

// `saved` keeps the leaving fiber's state, and is null if it ends. `from` learns whose stack it
// was.
#ifdef SIMT_ASAN
inline void leave(void** saved, const Context& to) {
  __sanitizer_start_switch_fiber(saved, to.stack, to.stack_bytes);
}
inline void arrive(void* saved, Context& from) {
  __sanitizer_finish_switch_fiber(saved, &from.stack, &from.stack_bytes);
}
#else
inline void leave(void** /*saved*/, const Context& to) { become(to.identity); }
inline void arrive(void* /*saved*/, Context& /*from*/) {}
#endif

}  // namespace simt::sanitizers
