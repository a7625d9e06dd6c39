#include "python/core/commands.hpp"

#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <map>

#include "host/jobs/options/commands.hpp"
#include "python/core/arrays.hpp"

namespace nimbit::python {
namespace {

using namespace options;

template <class Result>
Report post_json(const Result& result, Mailbox& mailbox) {
  mailbox.post("json", [json = to_json(result)] { return text_of(json); });
  return result.report;
}

// compute(settings) returns a result that has a JSON form.
template <class Compute>
Work answering(const Compute& compute) {
  return [=](const Settings& settings, Mailbox& mailbox) {
    return post_json(compute(settings), mailbox);
  };
}

Report report_of(const Report& report) { return report; }

Report report_of(const Agreement& agreement) {
  if (!agreement.holds)
    throw Error(Error::Kind::kWrongValue, "the two sides of the identity differ");
  return agreement.report;
}

// Writes the job to a file, or to memory.
template <class Job>
Work written(const Arguments<Job>& given) {
  return [job = given.job, to = given.to](const Settings& settings, Mailbox& mailbox) -> Report {
    if (to.output) return report_of(write(job, mailbox.open(to), settings));
    const auto buffer = std::make_shared<Buffer>();
    Destination::Options to_memory = to;
    to_memory.take = [&](std::string_view bytes) {
      if (buffer->size() == 0) buffer->reserve(npy_bytes(bytes));
      buffer->append(bytes);
    };
    Destination destination(to_memory);
    Report report = report_of(write(job, destination, settings));
    mailbox.post("data", Buffer::array_of(buffer));
    return report;
  };
}

template <class Job>
Work summarised(const Job& job) {
  return answering([job](const Settings& settings) { return summarise(job, settings); });
}

template <class Job>
Work rows(const Arguments<Job>& given, const Delivery& delivery) {
  const Job& job = given.job;
  const std::string verb = delivery.verb;
  if (verb == "file") return written(given);
  if constexpr (requires { job.summary; }) {
    if (verb == "summary") return summarised(job);
  }
  return [=, expected = delivery.expected_rows](const Settings& settings, Mailbox& mailbox) {
    Records all(expected);
    const auto post = [&](Batch&& batch) {
      Records records(static_cast<double>(batch.rows()));
      records.add(std::move(batch));
      mailbox.post_batch(records.maker());
    };
    if (verb == "batches") return stream(job, post, settings);
    Report report = stream(
        job, [&](Batch&& batch) { all.add(std::move(batch)); }, settings);
    Batch none;
    for (std::size_t i = 0; i < report.columns.size(); ++i)
      none.columns.push_back({.name = report.columns[i], .type = report.column_types.at(i)});
    if (!none.columns.empty()) all.add(std::move(none));
    mailbox.post("data", all.maker());
    return report;
  };
}

template <class Value>
Maker bytes_of(std::span<const std::uint32_t> cells) {
  auto buffer = std::make_shared<Buffer>();
  auto* out = reinterpret_cast<Value*>(buffer->append(cells.size() * sizeof(Value)));
  for (const std::uint32_t cell : cells) *out++ = static_cast<Value>(cell);
  return Buffer::array_of(std::move(buffer));
}

Work start(const Arguments<GameTable>& given, const Delivery& delivery) {
  const GameTable& job = given.job;
  if (job.makes_rows()) return rows(given, delivery);
  if (delivery.verb == "summary") return summarised(job);
  if (delivery.verb != "batches") return written(given);
  return [job](const Settings& settings, Mailbox& mailbox) {
    return stream(
        job,
        [&](Cells&& cells) {
          mailbox.post_batch(bytes_of<std::uint32_t>(std::move(cells).values));
        },
        settings);
  };
}

// The certificate of the answer goes to `output`, if that is given.
template <class Given>
Work certifying(const Given& given) {
  return [given](const Settings& settings, Mailbox& mailbox) {
    Destination* file = given.to.output ? &mailbox.open(given.to) : nullptr;
    if (file != nullptr) {
      static_cast<void>(file->wants_json("a certificate"));
      file->open(settings);
    }
    const auto found = given.answer(settings);
    if (file != nullptr) {
      file->write(certificate_of(found));
      file->finish();
    }
    return post_json(found, mailbox);
  };
}

Work start(const StarArguments& given, const Delivery& /*delivery*/) {
  const Star& job = given.job;
  if (given.is_search()) return certifying(given);
  if (given.to.output) return written(given);
  return [job](const Settings& settings, Mailbox& mailbox) {
    const Iterates iterates = iterate(job, settings);
    mailbox.post("data",
                 [sizes = iterates.sets.sizes, cells = bytes_of<bool>(iterates.sets.cells)] {
                   return nb::make_tuple(cells(), sizes);
                 });
    return post_json(iterates, mailbox);
  };
}

// Returns the work of any command that has no start() of its own.
template <class Given>
Work start(const Given& given, const Delivery& delivery) {
  if constexpr (requires { certificate_of(given.answer({})); }) {
    return certifying(given);
  } else if constexpr (requires { given.answer({}); }) {
    return answering([given](const Settings& settings) { return given.answer(settings); });
  } else if constexpr (requires { stream(given.job, TakeBatch()); }) {
    return rows(given, delivery);
  } else {
    return written(given);
  }
}

Work start(const PeriodArguments& given, const Delivery& /*delivery*/) {
  return [given](const Settings& settings, Mailbox& mailbox) {
    return post_json(
        given.to.output ? given.answer(mailbox.open(given.to), settings) : given.answer(settings),
        mailbox);
  };
}

Work start(const Arguments<Go>& given, const Delivery& /*delivery*/) {
  return answering([job = given.job](const Settings& settings) { return play(job, settings); });
}

Work start(const Arguments<Check>& given, const Delivery& /*delivery*/) {
  return answering([job = given.job](const Settings& settings) {
    Verdict verdict = check(job, settings);
    if (verdict.kind == Verdict::Kind::kUndecided)
      throw Error(Error::Kind::kUndecided, verdict.text);
    return verdict;
  });
}

Report describe_machine(const Settings& /*settings*/, Mailbox& mailbox) {
  mailbox.post("data", [found = survey_machine()] {
    nb::list devices;
    for (const Machine::Device& device : found.devices)
      devices.append(nb::make_tuple(device.name, device.major, device.minor, device.memory));
    nb::dict facts;
    facts["simd_level"] = found.simd_level;
    facts["cores"] = found.cores;
    facts["free_memory"] = static_cast<std::uint64_t>(found.free_memory);
    facts["devices"] = devices;
    facts["why_no_device"] = found.why_no_device;
    facts["nvrtc"] = text_of(found.nvrtc);
    facts["why_no_nvrtc"] = text_of(found.why_no_nvrtc);
    return facts;
  });
  return {};
}

// With the verb "test", this runs the self-test of the back end and the device that are given.
Work start(const DoctorArguments& /*given*/, const Delivery& delivery) {
  if (delivery.verb != "test") return describe_machine;
  return [](const Settings& settings, Mailbox& /*mailbox*/) {
    self_test(settings.backend, settings.devices.empty() ? 0 : settings.devices[0]);
    return Report{.backend = settings.backend};
  };
}

// A command with arguments of its own, which the rows point to and `prepare` owns.
struct Binding {
  Synopsis synopsis;
  std::function<Prepared(const Delivery&)> prepare;
};

template <class Given>
Binding new_binding() {
  const auto given = std::make_shared<Given>();
  Synopsis synopsis = synopsis_of(*given);
  // Every Python function takes these keywords.
  if (!synopsis.has(kComputing)) synopsis.share(*given, {kComputing});
  const auto prepare = [given](const Delivery& delivery) {
    if constexpr (requires { given->job.list; }) given->job.list = delivery.listed;
    return Prepared{.work = start(*given, delivery), .settings = given->settings()};
  };
  return {.synopsis = std::move(synopsis), .prepare = prepare};
}

// Returns the function that makes a Binding, for each command's name.
template <class... Given>
const auto& binders(CommandList<Given...> /*list*/) {
  static const std::map<std::string_view, Binding (*)()> by_name{
      {new_binding<Given>().synopsis.name, new_binding<Given>}...};
  return by_name;
}

// Text comes as bytes, since a file's name need not be UTF-8.
std::string from_bytes(nb::handle value) {
  const auto bytes = nb::cast<nb::bytes>(value);
  return {bytes.c_str(), bytes.size()};
}

void assign(bool* flag, nb::handle value) { *flag = nb::cast<bool>(value); }
void assign(Option* option, nb::handle value) { *option = from_bytes(value); }
void assign(std::string* text, nb::handle value) { *text = from_bytes(value); }
void assign(std::vector<std::string>* texts, nb::handle value) {
  for (const nb::handle each : value) texts->push_back(from_bytes(each));
}

}  // namespace

nb::dict tables() {
  nb::dict all;
  for (const auto& [name, binder] : binders(AllCommands())) {
    const Binding binding = binder();
    nb::list table;
    for (const Row& row : binding.synopsis.rows) {
      table.append(nb::make_tuple(row.usage, row.name(), row.is_in_python ? row.keyword() : "",
                                  kTypeNames.at(row.type), kGroupNames.at(row.group), row.help,
                                  row.usual, row.is_required));
    }
    all[nb::cast(name)] = table;
  }
  return all;
}

Prepared prepare(const std::string& command, const Values& values, const Delivery& delivery) {
  const Binding binding = binders(AllCommands()).at(command)();
  for (const auto& [place, value] : values) {
    std::visit([&given = value](auto* member) { assign(member, given); },
               binding.synopsis.rows.at(place).member);
  }
  try {
    binding.synopsis.apply_rules();
    return binding.prepare(delivery);
  } catch (const Error& error) {
    // A refusal reaches Python as every other error does, as the last event of a run.
    return {.work = [error](const Settings&, Mailbox&) -> Report { throw Error(error); }};
  }
}

}  // namespace nimbit::python
