// Checks a game's table in any of the text formats that `table` writes.
//
// Some files fit several formats: two columns may be a b-file, P-positions or a narrow grid. Each
// format that fits is tried, and the file is right if it is right in one of them. Otherwise the
// verdict is that of the format in which it stays right for longest.
#pragma once

#include "host/check/verdict.hpp"
#include "host/io/file.hpp"

namespace nimbit {

// The claim has to name a game. `is_list` says that the file looks like a DATA line.
Verdict check_table_text(const File& file, const Claim& claim, const RunOptions& options,
                         bool is_list);

}  // namespace nimbit
