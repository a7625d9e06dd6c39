#include "cli/process.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

#include "cli/command.hpp"
#include "host/base/machine.hpp"
#include "host/base/stopwatch.hpp"

namespace nimbit::cli {
namespace {

using Stage = Destination::Stopping::Stage;

std::mutex watching;  // guards `watched`
Destination* watched = nullptr;
std::atomic<int> stop_signal = 0;
std::mutex placing;  // guards `last_place`
std::string last_place;

// Of several threads that want to end the process, one has the last word.
[[noreturn]] void exit_saying(int code, const char* line) {
  static std::atomic_flag ending;
  while (ending.test_and_set()) pause();
  static_cast<void>(std::fprintf(stderr, "nimbit: %s\n", line));
  exit_at_once(code);
}

[[noreturn]] void exit_stopped(std::string line) {
  if (const std::lock_guard lock(placing); !last_place.empty()) line += "; it was " + last_place;
  exit_saying(128 + stop_signal, line.c_str());
}

// A closed stream's number would go to the next file that is opened, and messages with it. The
// stand-in is opened the wrong way round, so that using the stream still fails.
void fill_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) != -1) continue;
    if (open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) != stream)
      _exit(kMachineFailed);
  }
}

Destination::Stopping stop_watched(bool save_now) {
  const std::lock_guard lock(watching);
  return watched != nullptr ? watched->stop(save_now) : Destination::Stopping{};
}

// Gives the job a moment to save its state, and returns a line that says whether it could.
const char* stop_job(const sigset_t& signals, double unsaved) {
  // Some senders repeat a signal at once. Only one that comes later means "do not wait".
  constexpr double kRepeatSeconds = 0.5;
  constexpr double kChunkSeconds = 0.3;
  constexpr double kBandSeconds = 1.5;
  constexpr double kMostSecondsLost = 120;
  const bool waits_for_save = unsaved > kMostSecondsLost;
  say(waits_for_save ? "stopping once the last " + describe_seconds(unsaved) +
                           " of work are saved; a second signal ends it at once"
                     : "stopping, and saving the state");
  for (const Stopwatch stopwatch;;) {
    const timespec moment{.tv_sec = 0, .tv_nsec = 20'000'000};
    const bool again = sigtimedwait(&signals, nullptr, &moment) > 0;
    const Destination::Stopping now = stop_watched(stopwatch.seconds() >= kChunkSeconds);
    // The job has ended by itself, and the main thread is about to say how.
    if (now.stage == Stage::kNoFile) {
      std::this_thread::sleep_for(std::chrono::seconds(1));
      return "stopped";
    }
    if (now.stage == Stage::kSaved) exit_after_saving();
    const bool late =
        now.stage == Stage::kComputing && !waits_for_save && stopwatch.seconds() > kBandSeconds;
    if (!late && !(again && stopwatch.seconds() > kRepeatSeconds)) continue;
    return now.has_checkpoint
               ? "stopped before it could save again; the same command resumes from the last "
                 "checkpoint"
               : "stopped before it could save anything; the same command starts again";
  }
}

[[noreturn]] void serve_signals(sigset_t signals) {
  int signal = 0;
  while (sigwait(&signals, &signal) != 0) {
  }
  stop_signal = signal;
  // Ends the line of a progress bar.
  if (isatty(STDERR_FILENO) != 0) static_cast<void>(std::fputc('\n', stderr));
  const Destination::Stopping now = stop_watched(false);
  if (now.stage == Stage::kNoFile) exit_stopped("stopped");
  if (now.stage == Stage::kKeepsNoCheckpoint) exit_stopped("stopped; this job keeps no checkpoint");
  try {
    exit_stopped(stop_job(signals, now.unsaved_seconds));
  } catch (const std::exception& error) {
    exit_saying(kMachineFailed, error.what());
  }
}

// One thread takes all signals, so that it can do more than a handler may.
void watch_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  // Batch schedulers send some of these. One that is ignored, as under nohup, stays so; but a shell
  // ignores SIGINT for every job that it starts in the background.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN || signal == SIGINT || signal == SIGTERM)
      sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, SIG_DFL));
  // A file that reaches its size limit is then a failed write like any other.
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  std::thread(serve_signals, signals).detach();
}

}  // namespace

void set_up_process() {
  fill_closed_streams();
  on_exhausted_number_memory(
      [] { exit_saying(kMachineFailed, "out of memory for such large numbers"); });
  watch_signals();
}

void say(const std::string& line) {
  static_cast<void>(std::fprintf(stderr, "nimbit: %s\n", spell_options(line).c_str()));
}

void remember_place(const std::string& place) {
  const std::lock_guard lock(placing);
  last_place = place;
}

void exit_at_once(int code) {
  const std::lock_guard lock(watching);
  if (watched != nullptr) watched->abandon();
  _exit(code);
}

void exit_after_saving() { exit_stopped("stopped and saved; the same command resumes"); }

SignalWatch::SignalWatch(Destination& destination) {
  const std::lock_guard lock(watching);
  before_ = std::exchange(watched, &destination);
}

SignalWatch::~SignalWatch() {
  const std::lock_guard lock(watching);
  watched = before_;
}

}  // namespace nimbit::cli
