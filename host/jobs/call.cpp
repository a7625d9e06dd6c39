#include "host/jobs/call.hpp"

#include <fmt/ranges.h>

#include <random>

#include "host/base/machine.hpp"
#include "kernels/base/simd.hpp"

namespace nimbit {
namespace {

// A sample is told as a test that was passed, so that nobody takes the other values for failures.
std::string describe_sample(const Report& report, const std::string& confirmed) {
  std::vector<std::string> checked;
  if (report.verified > 0)
    checked.push_back(fmt::format("a sample of {} {}", report.verified, confirmed));
  if (report.stretches > 0) checked.push_back(fmt::format("{} checked in part", report.stretches));
  return checked.empty() ? "not verified"
                         : fmt::format("spot check passed ({})", fmt::join(checked, ", "));
}

std::string describe_checks(const Report& report) {
  const bool all = report.verified >= report.computed;
  const bool by_reference = report.confirmed_by.empty();
  if (report.judged_a_file) {
    const char* part = report.verified > 0 ? "some" : "none";
    return fmt::format("compared with nimbit's own values, {} of which {} confirmed",
                       all ? "all" : part, by_reference ? "the reference" : report.confirmed_by);
  }
  const std::string confirmed = by_reference ? "verified" : "confirmed by " + report.confirmed_by;
  const std::string crossed =
      report.compared_with.empty() ? "" : "all cross-checked with " + report.compared_with + ", ";
  if (crossed.empty() && report.verified == 0 && report.stretches == 0) return "not verified";
  if (all) return fmt::format("{}all {} {} {}", crossed, report.computed, report.unit, confirmed);
  return fmt::format("{} {} computed, {}{}", report.computed, report.unit, crossed,
                     describe_sample(report, confirmed));
}

}  // namespace

Call::Call(Settings settings, std::string unit)
    : settings_(std::move(settings)),
      unit_(std::move(unit)),
      options_{.backend = settings_.backend,
               .threads = settings_.threads != 0 ? settings_.threads : usable_cores(),
               .verify = settings_.verify,
               .seed = std::random_device()(),
               .progress = &work_,
               .devices = settings_.devices,
               .stop = settings_.stop} {
  if (settings_.threads > kMostThreads)
    throw Refusal(fmt::format("the limit is {} threads", kMostThreads));
  for (const int device : settings_.devices) {
    if (std::ranges::count(settings_.devices, device) > 1)
      throw Refusal(fmt::format("`devices` names {} twice", device), "give it once");
    if (options_.backend > Backend::kCuda && options_.verify != Verify::kCross)
      throw Refusal("`devices` chooses GPUs, which this `backend` does not use",
                    "drop one of the two");
  }
  check_not_stopped(settings_.stop);
  work_.name_unit(unit_);
  options_.warn = [this](const std::string& text) {
    const std::lock_guard lock(speaking_);
    if (std::ranges::count(warnings_, text) > 0) return;
    warnings_.push_back(text);
    if (settings_.on_warning) settings_.on_warning(text);
  };
  options_.tell = std::bind_front(&Call::tell, this);
  if (settings_.on_progress) watcher_ = std::jthread(std::bind_front(&Call::watch_progress, this));
}

Call::~Call() {
  on_stop_.reset();
  kept_work_.reset();
  if (channel_ != nullptr) channel_->close();
}

void Call::watch_progress(const std::stop_token& stop) {
  constexpr double kInterval = 0.25;
  while (sleep_unless_stopped(kInterval, stop)) {
    const std::lock_guard lock(speaking_);
    settings_.on_progress(work_.now());
  }
}

std::stop_source Call::stopper() {
  if (!relay_) {
    relay_.emplace(std::exchange(options_.stop, stopper_.get_token()),
                   [this] { stopper_.request_stop(); });
  }
  return stopper_;
}

Deadline Call::deadline(double budget_seconds) const {
  if (!(budget_seconds > 0)) throw Refusal("`budget` has to be positive");
  return options_.deadline(budget_seconds);
}

// Work that watches its deadline says how far it came, so it gets a moment to do so.
Deadline Call::keep_budget(double budget_seconds) {
  const double seconds = deadline(budget_seconds).seconds_left() + 0.1;
  timer_ = std::jthread([=, this, source = stopper()](const std::stop_token& ended) mutable {
    if (!sleep_unless_stopped(seconds, ended)) return;
    given_up_ = true;
    source.request_stop();
  });
  return deadline(budget_seconds);
}

std::optional<Report> Call::after_stop() {
  if (dry_run_ && dry_run_->has_stopped_job()) return estimate(false);
  const Progress now = work_.now();
  if (is_out_of_time()) {
    throw Undecided(now.total == 0 ? "the time allowed ran out"
                                   : fmt::format("the time allowed ran out after {} of {} {}",
                                                 now.done, now.total, now.unit),
                    "raise `budget`");
  }
  const std::lock_guard lock(speaking_);
  if (settings_.on_progress) settings_.on_progress(now);
  return std::nullopt;
}

Report Call::estimate(bool has_ended) {
  Report report = dry_run_->report(has_ended);
  channel_->complete(report.estimate.value());
  return complete(report);
}

AnyGame Call::parse(const Game& game) const { return parse_any_game(game); }

void Call::tell(const std::string& news) {
  const std::lock_guard lock(speaking_);
  if (settings_.on_news) settings_.on_news(news);
}

void Call::fall_silent() {
  watcher_ = {};
  const std::lock_guard lock(speaking_);
  settings_.on_warning = settings_.on_news = nullptr;
  settings_.on_progress = nullptr;
}

Output& Call::open(Destination& destination, const std::optional<LongJob>& job) {
  channel_ = &destination.channel();
  channel_->open(options_.verify, options_.warn,
                 returns_report || !channel_->options.dry_run ? job : std::nullopt);
  if (channel_->options.dry_run) {
    dry_run_ = std::make_unique<DryRun>(work_, stopper());
    channel_->loan = Loan{.output = dry_run_.get()};
  } else if (const std::optional<Loan>& loan = channel_->loan) {
    options_.whole_check_seconds = loan->whole_check_seconds;
    options_.is_piece = loan->is_piece;
    options_.progress = loan->progress;
    if (loan->progress != nullptr) loan->progress->name_unit(unit_);
  } else {
    kept_work_.emplace(journal(), WorkCounter::kState, std::bind_front(&WorkCounter::list, &work_));
  }
  if (channel_->resumed()) tell("resuming from the checkpoint");
  // A job that keeps checkpoints is stopped through its journal, which saves the state first.
  if (Journal* const kept = journal())
    on_stop_.emplace(std::exchange(options_.stop, {}), [kept] { kept->ask_to_stop(); });
  return channel_->output();
}

Report Call::run_inside(const options::AnyJob& job, Format format, const Loan& loan) {
  if (channel_ != nullptr) channel_->hide_output();
  Settings settings = settings_;
  settings.stop = options_.stop;
  if (loan.skips_samples && settings.verify == Verify::kSample) settings.verify = Verify::kOff;
  settings.on_warning = options_.warn;
  settings.on_news = options_.tell;
  settings.on_progress = nullptr;
  // A summary has no format, and rows are the default of every job that has them.
  Destination inside({.format = format == Format::kRows ? Option() : std::string(name_of(format)),
                      .shard = loan.part.count > 1
                                   ? fmt::format("{}/{}", loan.part.index, loan.part.count)
                                   : Option()});
  Loan& lent = inside.channel().loan.emplace(loan);
  if (loan.shows_progress) lent.progress = options_.progress;
  return std::visit([&](const auto& inner) { return write(inner, inside, settings); }, job);
}

Report Call::complete(Report report, const std::vector<std::string>& notes) {
  const std::lock_guard lock(speaking_);
  if (report.unit.empty()) report.unit = unit_;
  if (report.method.empty()) report.method = method_;
  report.verify = options_.verify;
  report.seconds = stopwatch_.seconds();
  report.resumed = channel_ != nullptr && channel_->resumed();
  report.notes.insert(report.notes.begin(), notes.begin(), notes.end());
  report.warnings = warnings_;
  return report;
}

Report Call::finish(const Report& report, const std::vector<std::string>& notes) {
  if (dry_run_) return estimate(true);
  channel_->finish(report);
  return complete(report, notes);
}

Report Call::finish(Destination& destination, const Totals& totals, Format format) {
  if (channel_->written_as(format) == Format::kJson) {
    destination.write_json(to_json(totals), complete(totals.report));
  } else {
    destination.write(to_string(totals));
  }
  return finish(totals.report);
}

std::optional<RowFilter::Kind> kind_of(Filter filter, bool summary) {
  if (!filter.records && !filter.first) return std::nullopt;
  if (filter.records && filter.first)
    throw Refusal("`records` and `first` keep different rows", "give one of them");
  if (summary)
    throw Refusal("`summary` has no rows for `records` or `first`", "drop one of the two");
  return filter.records ? RowFilter::Kind::kRecords : RowFilter::Kind::kFirst;
}

std::string to_string(Wide number) { return fmt::to_string(number); }

std::string to_string(const Report& report) {
  if (report.already_done) return "an earlier run has finished this job, and its file is whole";
  if (report.estimate) {
    return fmt::format("dry run: the job takes about {} and {} of memory, and writes about {}",
                       describe_seconds(report.estimate->seconds),
                       describe_bytes(report.estimate->memory_bytes),
                       describe_bytes(report.estimate->output_bytes));
  }
  std::string remark;
  if (report.rows)
    remark = fmt::format("; {} row{} written", *report.rows, report.rows == 1U ? "" : "s");
  if (!report.remark.empty()) remark += "; " + report.remark;
  if (!report.method.empty()) remark += "; method " + report.method;
  if (report.computed == 0) return describe_seconds(report.seconds) + remark;
  std::string place = name_of(report.backend);
  if (report.backend == Backend::kCuda && report.devices > 1)
    place += fmt::format(" ({} devices)", report.devices);
  if (report.backend == Backend::kCpu) {
    place += fmt::format(" ({}, {} thread{})", cpu::simd_level(), report.threads,
                         report.threads == 1 ? "" : "s");
  }
  return fmt::format("{}, {}, {}{}{}", place, describe_seconds(report.seconds),
                     describe_checks(report), report.resumed ? " since the checkpoint" : "",
                     remark);
}

const std::optional<std::string>& Totals::at(std::string_view key) const {
  return fields
      .at(static_cast<std::size_t>(std::ranges::find(fields, key, &Field::key) - fields.begin()))
      .number;
}

std::string to_string(const Totals& totals) {
  std::string text;
  for (auto [key, number] : totals.fields) {
    if (const std::size_t dot = key.rfind('.'); dot != std::string::npos) key[dot] = ' ';
    text += fmt::format("{} {}\n", key, number.value_or("none"));
  }
  return text;
}

}  // namespace nimbit
