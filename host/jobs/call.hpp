// What the public functions share. A Call is one call of one of them: it turns the Settings into
// the options of the layers below, watches the progress, and completes the Report.
#pragma once

#include <future>
#include <thread>

#include "host/games/any/any_game.hpp"
#include "host/include/nimbit/table.hpp"
#include "host/jobs/channel.hpp"
#include "host/jobs/dry_run.hpp"

namespace nimbit {

class Call {
 public:
  // `unit` names what the job counts, in the plural.
  Call(Settings settings, std::string unit);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;
  ~Call();

  [[nodiscard]] const RunOptions& options() const { return options_; }
  [[nodiscard]] Deadline deadline(double budget_seconds) const;
  [[nodiscard]] AnyGame parse(const Game& game) const;
  void tell(const std::string& news);
  void fall_silent();  // no callback of the settings is called after this
  void name_method(std::string method) { method_ = std::move(method); }

  // As deadline(), and a job that overruns it is stopped. make_call() then throws Undecided. Call
  // it before open().
  Deadline keep_budget(double budget_seconds);
  [[nodiscard]] bool is_out_of_time() const {
    return given_up_ && !settings_.stop.stop_requested();
  }

  // For a job that has thrown Stopped. It returns the report if that ended a dry run, throws
  // Undecided if the budget ran out, and else tells the caller how far the job came.
  std::optional<Report> after_stop();

  // The destination is closed when the call ends. Throws AlreadyDone.
  Output& open(Destination& destination, const std::optional<LongJob>& job = {});
  [[nodiscard]] Journal* journal() const {
    return channel_ != nullptr ? channel_->journal() : nullptr;
  }

  // Runs another job with this call's settings.
  Report run_inside(const options::AnyJob& job, Format format, const Loan& loan);

  // Adds what the call knows to a report from the layers below.
  Report complete(Report report, const std::vector<std::string>& notes = {});

  template <class Result>
  requires requires(Result result) { result.report; }
  Result complete(Result result, const std::vector<std::string>& notes = {}) {
    result.report = complete(result.report, notes);
    return result;
  }

  // Finishes the destination, and then completes the report.
  Report finish(const Report& report, const std::vector<std::string>& notes = {});

  // Writes the totals, and finishes.
  Report finish(Destination& destination, const Totals& totals, Format format);

  bool returns_report = true;  // only such a job can have a dry run

 private:
  void watch_progress(const std::stop_token& stop);

  // From now on, the job is stopped through the result, as well as by its caller.
  std::stop_source stopper();

  Report estimate(bool has_ended);

  Settings settings_;
  std::string unit_;
  std::string method_;
  Stopwatch stopwatch_;
  WorkCounter work_;
  RunOptions options_;
  std::mutex speaking_;  // guards the callbacks of the settings, and the warnings
  std::vector<std::string> warnings_;
  Destination::Channel* channel_ = nullptr;
  std::stop_source stopper_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  std::optional<std::stop_callback<std::function<void()>>> relay_;  // of the caller's stop
  std::atomic<bool> given_up_ = false;
  std::optional<SavedState> kept_work_;
  std::unique_ptr<DryRun> dry_run_;
  std::jthread timer_;
  std::jthread watcher_;
};

// Carries what a caller's own function threw past make_call().
struct Thrown {
  std::exception_ptr error;
};

template <class Take, class... Arguments>
void hand_over(const Take& take, Arguments&&... arguments) {
  try {
    take(std::forward<Arguments>(arguments)...);
  } catch (...) {
    throw Thrown{std::current_exception()};
  }
}

// Returns work(call). What the kernels and the standard library throw becomes an Error.
template <class Work>
auto run_call(Call& call, const Work& work) {
  constexpr bool kReturnsReport = std::is_same_v<decltype(work(call)), Report>;
  call.returns_report = kReturnsReport;
  try {
    return work(call);
  } catch (const Thrown& thrown) {
    std::rethrow_exception(thrown.error);
  } catch (const AlreadyDone&) {
    if constexpr (kReturnsReport) return call.complete({.already_done = true});
    throw Refusal(to_string(Report{.already_done = true}), "read the result there");
  } catch (const Stopped&) {
    const std::optional<Report> estimate = call.after_stop();
    if constexpr (kReturnsReport) {
      if (estimate) return *estimate;
    }
    throw;
  } catch (const Error&) {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    throw MachineFailure(error.what());
  }
}

template <class Work>
auto make_call(const Settings& settings, std::string unit, const Work& work) {
  Call call(settings, std::move(unit));
  return run_call(call, work);
}

// Returns work(call, deadline), or throws Undecided shortly after the budget. One step of GMP or
// isl may take far longer and cannot be interrupted, so the work has a thread of its own, which is
// then left to end by itself. It has to own all that it uses.
template <class Work>
auto make_search(const Settings& settings, double budget_seconds, Work work) {
  constexpr double kGraceSeconds = 0.6;
  const auto call = std::make_shared<Call>(settings, "positions");
  std::packaged_task task([call, work, deadline = call->keep_budget(budget_seconds)] {
    return run_call(*call, [&](Call& own) { return work(own, deadline); });
  });
  auto result = task.get_future();
  std::thread(std::move(task)).detach();
  const auto status = result.wait_for(longest_wait(budget_seconds + kGraceSeconds));
  call->fall_silent();
  if (status != std::future_status::ready) throw Undecided("time ran out", "raise `budget`");
  return result.get();
}

// A Refusal if the filter asks for both kinds, or for rows of a summary.
std::optional<RowFilter::Kind> kind_of(Filter filter, bool summary = false);

inline Format summary_format(const Destination& destination) {
  return destination.wants_json("`summary`") ? Format::kJson : Format::kRows;
}

}  // namespace nimbit
