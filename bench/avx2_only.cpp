// Preloaded into nimbit, this keeps Highway from choosing AVX-512, so that one processor can
// measure both levels.
#include <hwy/targets.h>

namespace {

// Highway numbers its targets from the best down.
__attribute__((constructor)) void disable_better_targets() { hwy::DisableTargets(HWY_AVX2 - 1); }

}  // namespace
