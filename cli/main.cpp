// Sets up signals, runs a command, and turns its failure into one line and an exit code.
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <ctime>
#include <new>

#include "cli/destination.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

std::atomic<i64> first_signal_time = 0;

extern "C" void stop_on_signal(int signal) {
  // Some senders repeat a signal at once. Only one that comes later means "do not wait".
  constexpr i64 kRepeatMilliseconds = 500;
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  const i64 now = 1000 * time.tv_sec + time.tv_nsec / 1'000'000 + 1;
  if (first_signal_time == 0) first_signal_time = now;
  if (now - first_signal_time < kRepeatMilliseconds && Journal::ask_to_stop(signal)) return;
  discard_unfinished();
  // Ends the line of a progress bar.
  [[maybe_unused]] const auto written =
      write(STDERR_FILENO, "\n", isatty(STDERR_FILENO) != 0 ? 1 : 0);
  _exit(128 + signal);
}

void handle_signals() {
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, stop_on_signal));
  // Batch schedulers send some of these. One that is ignored, as under nohup, stays so.
  for (const int signal : {SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU}) {
    if (std::signal(signal, stop_on_signal) == SIG_IGN)
      static_cast<void>(std::signal(signal, SIG_IGN));
  }
  // A file that reaches its size limit is then a failed write like any other.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
}

int report(int code, std::string message) {
  std::ranges::replace(message, '\n', ' ');
  say(message);
  return code;
}

int run(int argc, char** argv) {
  try {
    return dispatch({orbit_command(), sweep_command(), table_command(), star_command(),
                     period_command(), census_command(), solve_command(), strategy_command(),
                     congruent_command(), smith_command(), noncrossing_command(), bfile_command(),
                     check_command(), merge_command(), doctor_command()},
                    argc, argv);
  } catch (const AlreadyDone&) {
    return kDone;
  } catch (const Stopped& stopped) {
    return report(128 + stopped.signal, "stopped and saved; the same command resumes");
  } catch (const Mismatch& error) {
    return report(kWrongValue, std::string("verification failed: ") + error.what());
  } catch (const Refusal& error) {
    return report(kRefused, error.what());
  } catch (const std::bad_alloc&) {
    return report(kMachineFailed, "out of memory; use fewer --threads, or make the job smaller");
  } catch (const std::exception& error) {
    return report(kMachineFailed, error.what());
  }
}

}  // namespace
}  // namespace nimbit::cli

int main(int argc, char** argv) {
  nimbit::cli::handle_signals();
  return nimbit::cli::run(argc, argv);
}
