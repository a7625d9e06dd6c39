// Runs a command, and turns its failure into one line and an exit code.
#include <algorithm>
#include <new>

#include "cli/command.hpp"
#include "cli/process.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

int report(int code, std::string message) {
  std::ranges::replace(message, '\n', ' ');
  say(message);
  return code;
}

int run_and_report(int argc, char** argv) {
  try {
    set_up_process();
    return dispatch(argc, argv);
  } catch (const Stopped&) {
    exit_after_saving();
  } catch (const Mismatch& error) {
    return report(kWrongValue, std::string("verification failed: ") + error.what());
  } catch (const Undecided& error) {
    return report(kUndecided, std::string("undecided: ") + error.what());
  } catch (const Error& error) {
    return report(static_cast<int>(error.kind()), error.what());
  } catch (const std::bad_alloc&) {
    return report(kMachineFailed, "out of memory; use fewer --threads, or make the job smaller");
  } catch (const std::exception& error) {
    return report(kMachineFailed, error.what());
  }
}

}  // namespace
}  // namespace nimbit::cli

int main(int argc, char** argv) { return nimbit::cli::run_and_report(argc, argv); }
