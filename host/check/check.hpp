// Checks anyone's file: finds out what form it is in, and compares every value in it with nimbit's.
#pragma once

#include "host/check/verdict.hpp"

namespace nimbit {

// A form that cannot be read, or that does not suit the claim, is a Refusal that names it.
Verdict check_file(const Claim& claim, const RunOptions& options);

// Warns if the file's name says that it is a sequence of the catalogue, as b137605.txt does, and
// its first terms are not those of that sequence.
void warn_if_misnamed(const std::string& path, const Warn& warn);

}  // namespace nimbit
