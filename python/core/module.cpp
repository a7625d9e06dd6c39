// The module nimbit._core, on which the package's Python functions are built. _core.pyi describes
// it.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/core/commands.hpp"

namespace nimbit::python {
namespace {

nb::list sequences() {
  nb::list all;
  for (const CatalogueEntry& entry : list_sequences())
    all.append(nb::make_tuple(entry.a_number, entry.offset, entry.description, entry.command));
  return all;
}

}  // namespace
}  // namespace nimbit::python

NB_MODULE(_core, module) {  // NOLINT: the macro is nanobind's
  using namespace nimbit::python;
  // A thread that is still in a call when Python ends keeps its objects, which is no leak.
  nb::set_leak_warnings(false);
  nb::class_<Run>(module, "Run")
      .def("__init__",
           [](Run* run, const std::string& command, const Values& values, const std::string& verb,
              double expected_rows, std::vector<std::uint64_t> listed) {
             auto [work, settings] = prepare(
                 command, values,
                 {.verb = verb, .expected_rows = expected_rows, .listed = std::move(listed)});
             new (run) Run(std::move(work), std::move(settings));
           })
      .def("fileno", &Run::fileno)
      .def("next", &Run::next)
      .def("stop", &Run::stop)
      .def("abandon", &Run::abandon);
  module.def("free_memory", nimbit::free_memory)
      .def("sequences", sequences)
      .def("tables", tables)
      .def("version", nimbit::version);
}
