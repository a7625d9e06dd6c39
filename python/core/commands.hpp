// Turns the arguments of a Python function into a job of the public interface.
#pragma once

#include "python/core/run.hpp"

namespace nimbit::python {

// In both, `given` has a key for each option: text as on the command line, a bool or a list. A key
// may be left out. The key "verb" says what becomes of a long job's result:
//
//   whole      one event "data", with all rows, or with the bytes that write() gives
//   batches    an event "batch" for each
//   summary    an event "json"
//   file       nothing is posted
Work work_of(const std::string& command, const nb::dict& given);
Settings settings_of(const nb::dict& given);

}  // namespace nimbit::python
