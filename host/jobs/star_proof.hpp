// What the tables of the star operator share with its proofs.
#pragma once

#include "host/games/periodicity/search.hpp"
#include "host/include/nimbit/star.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {

// Both throw a Refusal for bad text, and the first for options that do not go with `limit`.
std::optional<u64> steps_of(const Star& job);
double budget_of(const Star& job);

// As the public function, but it ignores the job's box.
StarProof prove_star(const Star& job, const MoveSet& game, const Deadline& deadline,
                     const RunOptions& options);

}  // namespace nimbit
