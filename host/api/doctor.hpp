// Everything that one back end can do, on small jobs with known answers.
#pragma once

#include "host/run/options.hpp"

namespace nimbit {

// Throws Mismatch on a wrong answer.
void self_test(Backend backend);

}  // namespace nimbit
