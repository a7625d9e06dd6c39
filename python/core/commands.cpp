#include "python/core/commands.hpp"

#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "python/core/arrays.hpp"

namespace nimbit::python {
namespace {

class Given {
 public:
  explicit Given(nb::dict values) : values_(std::move(values)) {}

  template <class Value>
  [[nodiscard]] Value get(const char* key) const {
    return values_.contains(key) ? nb::cast<Value>(values_[key]) : Value{};
  }

  [[nodiscard]] bool flag(const char* key) const { return get<bool>(key); }
  [[nodiscard]] std::string text(const char* key) const { return option(key).value_or(""); }

  [[nodiscard]] Option option(const char* key) const {
    return values_.contains(key) ? as_text(key, values_[key]) : Option();
  }

  [[nodiscard]] std::vector<std::string> texts(const char* key) const {
    std::vector<std::string> all;
    for (const nb::handle each : get<nb::list>(key)) all.push_back(as_text(key, each));
    return all;
  }

  [[nodiscard]] Game game() const {
    return {text("game"), flag("misere"), text("defeated"), get<unsigned>("max_heap")};
  }

  [[nodiscard]] Filter keep() const { return {flag("records"), flag("first")}; }

  [[nodiscard]] Question question() const {
    return {option("where"), option("limit"), flag("histogram"), option("count_at"),
            option("offset")};
  }

  [[nodiscard]] Destination::Options destination() const {
    return {.output = option("output"),
            .force = flag("force"),
            .format = option("format"),
            .checkpoint_every = option("checkpoint_every"),
            .shard = option("shard"),
            .axes = flag("axes"),
            .log = flag("log")};
  }

 private:
  // Text comes as bytes, since a file's name need not be UTF-8.
  static std::string as_text(const std::string& key, nb::handle value) {
    if (!nb::isinstance<nb::bytes>(value))
      throw nb::type_error(
          ("`" + key + "` has to be text, not " + nb::inst_name(value).c_str()).c_str());
    const auto bytes = nb::borrow<nb::bytes>(value);
    return {bytes.c_str(), bytes.size()};
  }

  nb::dict values_;
};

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

// write_to(destination, settings) writes to a file, or to memory.
template <class Write>
Work writing(const Given& given, const Write& write_to) {
  return [=, options = given.destination()](const Settings& settings, Mailbox& mailbox) -> Report {
    if (options.output) return report_of(write_to(mailbox.open(options), settings));
    const auto buffer = std::make_shared<Buffer>();
    Destination::Options to_memory = options;
    to_memory.take = [&](std::string_view bytes) {
      if (buffer->size() == 0) buffer->reserve(npy_bytes(bytes));
      buffer->append(bytes);
    };
    Destination destination(to_memory);
    Report report = report_of(write_to(destination, settings));
    mailbox.post("data", Buffer::array_of(buffer));
    return report;
  };
}

template <class Job>
Work written(const Given& given, const Job& job) {
  return writing(
      given, [job](Destination& to, const Settings& settings) { return write(job, to, settings); });
}

template <class Job>
Work summarised(const Job& job) {
  return answering([job](const Settings& settings) { return summarise(job, settings); });
}

template <class Job>
Work rows(const Given& given, const Job& job) {
  const std::string verb = given.text("verb");
  if (verb == "file") return written(given, job);
  if constexpr (requires { job.summary; }) {
    if (verb == "summary") return summarised(job);
  }
  return [=, expected = given.get<double>("expected_rows")](const Settings& settings,
                                                            Mailbox& mailbox) {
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

template <class Job>
Work sweep_of(const Given& given, Job job) {
  job.statistics = given.text("stats");
  job.primes_only = given.flag("primes");
  job.keep = given.keep();
  job.summary = given.flag("summary");
  job.list = given.get<std::vector<std::uint64_t>>("list");
  job.range = given.option("range");
  job.question = given.question();
  return rows(given, job);
}

Work census(const Given& given) {
  return rows(given, Census{given.option("largest"), given.option("moves"), given.flag("grundy"),
                            given.flag("misere"), given.flag("records"), given.flag("summary"),
                            given.option("heaps"), given.flag("symmetric"), given.option("family"),
                            given.option("parameters"), given.option("stats"), given.option("size"),
                            given.flag("first"), given.question()});
}

template <class Value>
Maker bytes_of(std::span<const std::uint32_t> cells) {
  auto buffer = std::make_shared<Buffer>();
  auto* out = reinterpret_cast<Value*>(buffer->append(cells.size() * sizeof(Value)));
  for (const std::uint32_t cell : cells) *out++ = static_cast<Value>(cell);
  return Buffer::array_of(std::move(buffer));
}

Work table(const Given& given) {
  const GameTable job{given.game(),           given.option("size"),   given.flag("grundy"),
                      given.option("slice"),  given.option("window"), given.option("every"),
                      given.option("line"),   given.keep(),           given.flag("packed"),
                      given.flag("summary"),  given.option("value"),  given.option("method"),
                      given.option("budget"), given.flag("genus")};
  if (given.text("verb") == "summary") return summarised(job);
  if (given.text("verb") != "batches") return written(given, job);
  return [job](const Settings& settings, Mailbox& mailbox) {
    return stream(
        job,
        [&](Cells&& cells) {
          mailbox.post_batch(bytes_of<std::uint32_t>(std::move(cells).values));
        },
        settings);
  };
}

Work star(const Given& given) {
  const Star job{given.text("game"),  given.option("size"),  given.flag("misere"),
                 given.flag("limit"), given.option("steps"), given.flag("all_steps"),
                 given.flag("packed")};
  if (given.option("output")) return written(given, job);
  return [job](const Settings& settings, Mailbox& mailbox) {
    const Iterates iterates = iterate(job, settings);
    mailbox.post("data",
                 [sizes = iterates.sets.sizes, cells = bytes_of<bool>(iterates.sets.cells)] {
                   return nb::make_tuple(cells(), sizes);
                 });
    return post_json(iterates, mailbox);
  };
}

// prove(settings) returns a result that has a certificate, which goes to `output` if that is given.
template <class Prove>
Work certifying(const Given& given, const Prove& prove) {
  return [=, options = given.destination()](const Settings& settings, Mailbox& mailbox) {
    Destination* file = options.output ? &mailbox.open(options) : nullptr;
    if (file != nullptr) {
      static_cast<void>(file->wants_json("a certificate"));
      file->open(settings);
    }
    const auto found = prove(settings);
    if (file != nullptr) {
      file->write(certificate_of(found));
      file->finish();
    }
    return post_json(found, mailbox);
  };
}

Work search(const std::string& command, const Given& given) {
  const Game game = given.game();
  const auto budget = given.get<double>("budget");
  const bool grundy = given.flag("grundy");
  const std::vector<std::string> positions = given.texts("positions");
  if (command == "solve")
    return answering(
        [=](const Settings& settings) { return solve(game, positions, budget, settings); });
  if (command == "period") {
    const auto values = grundy ? Table::Values::kGrundy : Table::Values::kOutcomes;
    return answering(
        [=](const Settings& settings) { return prove_period(game, values, budget, settings); });
  }
  if (command == "congruent") {
    return answering([=](const Settings& settings) {
      return prove_congruence(game, positions.at(0), positions.at(1), budget, settings);
    });
  }
  if (command == "quotient")
    return certifying(
        given, [=](const Settings& settings) { return prove_quotient(game, budget, settings); });
  using enum Strategy::Scope;
  const auto scope = grundy ? kGrundy : given.flag("summary") ? kSummary : kFull;
  return certifying(given, [=](const Settings& settings) {
    return prove_strategy(game, scope, budget, settings);
  });
}

Work smith(const Given& given) {
  const std::array sides{given.option("a"), given.option("b"), given.option("c")};
  if (given.flag("box")) return written(given, PlanePartitions{sides, given.option("symmetry")});
  return written(given, Smith{sides, given.option("degree")});
}

Work checking(const Given& given) {
  const Check job{given.text("file"),
                  given.option("sequence"),
                  given.option("game") ? std::optional(given.game()) : std::nullopt,
                  given.flag("grundy"),
                  given.option("size"),
                  given.flag("packed"),
                  given.flag("form_only"),
                  given.flag("all"),
                  given.flag("partial")};
  return answering([job](const Settings& settings) {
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

}  // namespace

Work work_of(const std::string& command, const nb::dict& given) {
  const Given job(given);
  if (command == "orbit") return rows(job, Orbit{job.option("m"), job.flag("cycles")});
  if (command == "sweep") return sweep_of(job, Sweep{.full_only = job.flag("full")});
  if (command == "orders") return sweep_of(job, Orders{.base = job.option("base")});
  if (command == "census") return census(job);
  if (command == "table") return table(job);
  if (command == "star") return star(job);
  if (command == "smith") return smith(job);
  if (command == "noncrossing")
    return written(job, Noncrossing{job.option("n"), job.flag("polynomial")});
  if (command == "bfile")
    return written(job, Bfile{job.text("sequence"), job.option("terms"), job.option("upto"),
                              job.flag("header")});
  if (command == "check") return checking(job);
  if (command == "go")
    return answering(
        [go = Go{job.option("n")}](const Settings& settings) { return play(go, settings); });
  if (command == "merge") {
    return writing(job, [shards = job.texts("shards")](Destination& to, const Settings& settings) {
      return merge(shards, to, settings);
    });
  }
  if (command == "machine") return describe_machine;
  if (command == "self_test") {
    return [device = job.get<int>("device")](const Settings& settings, Mailbox&) {
      self_test(settings.backend, device);
      return Report{.backend = settings.backend};
    };
  }
  return search(command, job);
}

Settings settings_of(const nb::dict& given) {
  const Given job(given);
  return {static_cast<Settings::Backend>(job.get<int>("backend")),
          static_cast<Settings::Verify>(job.get<int>("verify")), job.get<unsigned>("threads"),
          job.get<std::vector<int>>("devices")};
}

}  // namespace nimbit::python
