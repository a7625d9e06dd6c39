// The module nimbit._core, on which the package's Python functions are built. _core.pyi describes
// it.
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/core/commands.hpp"

namespace nimbit::python {
namespace {

void add_report(nb::module_& module) {
  nb::class_<Report>(module, "Report", "How a job was run, and how much of it was verified.")
      .def_prop_ro("backend", [](const Report& report) { return name_of(report.backend); })
      .def_prop_ro("verify", [](const Report& report) { return name_of(report.verify); })
      .def_ro("method", &Report::method)
      .def_ro("threads", &Report::threads)
      .def_ro("seconds", &Report::seconds)
      .def_ro("unit", &Report::unit)
      .def_ro("computed", &Report::computed)
      .def_ro("verified", &Report::verified)
      .def_ro("resumed", &Report::resumed)
      .def_ro("already_done", &Report::already_done)
      .def_prop_ro("notes",
                   [](const Report& report) {
                     nb::list notes;
                     for (const std::string& note : report.notes) notes.append(text_of(note));
                     return notes;
                   })
      .def("__repr__", [](const Report& report) {
        return text_of(std::string("<").append(to_string(report)) + '>');
      });
}

nb::dict machine() {
  const Machine found = [] {
    const nb::gil_scoped_release unlocked;
    return survey_machine();
  }();
  nb::list devices;
  for (const Machine::Device& device : found.devices)
    devices.append(nb::make_tuple(device.name, device.major, device.minor, device.memory));
  nb::dict facts;
  facts["simd_level"] = found.simd_level;
  facts["cores"] = found.cores;
  facts["free_memory"] = static_cast<std::uint64_t>(found.free_memory);
  facts["devices"] = devices;
  facts["why_no_device"] = found.why_no_device;
  return facts;
}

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
  add_report(module);
  nb::class_<Run>(module, "Run")
      .def("__init__",
           [](Run* run, const std::string& command, const nb::dict& given) {
             new (run) Run(work_of(command, given), settings_of(given));
           })
      .def("next", &Run::next)
      .def("stop", &Run::stop);
  module.def("machine", machine).def("sequences", sequences).def("version", nimbit::version);
}
