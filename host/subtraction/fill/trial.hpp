// Times short pieces of a table, so that `auto` can take the back end that is really faster.
#pragma once

#include "host/subtraction/fill/table.hpp"

namespace nimbit {

// The seconds that the whole table would take. The job's moves have to be listed or rays.
double estimate_table(const BackendChoice& choice, const TableJob& job, unsigned threads);

}  // namespace nimbit
