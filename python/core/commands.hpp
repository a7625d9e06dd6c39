// Turns the arguments of a Python function into a job of the public interface.
#pragma once

#include "python/core/run.hpp"

namespace nimbit::python {

// What Python adds to a command's options.
struct Delivery {
  // Says what becomes of a long job's result:
  //
  //   whole      one event "data", with all rows, or with the bytes that write() gives
  //   batches    an event "batch" for each
  //   summary    an event "json"
  //   file       nothing is posted
  std::string verb;

  double expected_rows = 0;           // 0 if their number is not known in advance
  std::vector<std::uint64_t> listed;  // the arguments of a sweep, in the place of its range
};

struct Prepared {
  Work work;
  Settings settings{};
};

// For each command, a list of its rows. A row has the fields of the class Row in _keywords.py.
nb::dict tables();

// Each value comes with the place of its row in the table. It is a bool, bytes or a list of bytes.
using Values = std::vector<std::pair<std::size_t, nb::object>>;

Prepared prepare(const std::string& command, const Values& values, const Delivery& delivery);

}  // namespace nimbit::python
