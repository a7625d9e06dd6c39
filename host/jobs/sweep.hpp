// Reads a job of `sweep` or `orders`. Bad text, or a job past the limits, is a Refusal.
#pragma once

#include "host/include/nimbit/orbit.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit {

SweepJob plan_sweep(const Sweep& given);
SweepJob plan_sweep(const Orders& given);

}  // namespace nimbit
