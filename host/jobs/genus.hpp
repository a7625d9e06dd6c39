// A GameTable with `genus`, whose rows are text and not cells.
#pragma once

#include "host/jobs/call.hpp"

namespace nimbit {

Report write_genera(const GameTable& job, Destination& destination, Call& call);

}  // namespace nimbit
