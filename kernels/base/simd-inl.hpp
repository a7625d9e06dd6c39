// Has Highway compile the file that HWY_TARGET_INCLUDE names once for each SIMD level. That file
// includes this one each time, so it has no guard.
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// A function of HWY_NAMESPACE, as it was compiled for the best level that this processor has.
#define NIMBIT_SIMD(function)               \
  [] {                                      \
    HWY_EXPORT(function);                   \
    return &HWY_DYNAMIC_DISPATCH(function); \
  }()

namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;
}
