// Proves a certificate of any method and any version again, without any guessing.
#pragma once

#include <string_view>

#include "host/base/deadline.hpp"
#include "host/games/certificate/reproved.hpp"

namespace nimbit {

// Throws Mismatch if the certificate is false or was altered, a Refusal if this program does not
// know its version or its method, and Undecided if the proof stalls.
Reproved prove_again(std::string_view json, const Deadline& deadline = Deadline());

}  // namespace nimbit
