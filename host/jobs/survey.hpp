// A census with any family of games and any question. That of all one-heap sets with no question
// has a faster path of its own, in census.cpp.
#pragma once

#include "host/include/nimbit/census.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {

bool is_survey(const Census& job);

Report stream_survey(const Census& job, const TakeBatch& take, const Settings& settings);
Totals summarise_survey(const Census& job, const Settings& settings);
Report write_survey(const Census& job, Destination& destination, const Settings& settings);

}  // namespace nimbit
