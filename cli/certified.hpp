// The course of a command whose findings go to standard output, and whose -o is for a certificate.
#pragma once

#include "cli/invocation.hpp"

namespace nimbit::cli {

// prove(seconds, settings) returns the findings. `what` names them, and `undecided` is as in
// Invocation::search(). code_of(findings) is the exit code once they are written. If a proof
// `has_partial_findings`, it is always waited for, so that what it has proved is not thrown away.
template <class Prove, class CodeOf>
ExitCode certify(const CommonArguments& common, const Option& budget, std::string_view what,
                 std::string_view undecided, Prove prove, CodeOf code_of,
                 bool has_partial_findings = false) {
  CommonArguments shown = common;
  shown.to = {.format = shown.to.format};
  Invocation invocation(shown, what);
  const Option& path = common.to.output;
  Destination file({.output = path, .force = common.to.force});
  const SignalWatch watch(file);
  static_cast<void>(file.wants_json("a certificate"));
  if (path) file.open(invocation.settings());
  return invocation.search(budget, undecided, [&](double seconds) {
    if (has_partial_findings) invocation.end_budget();
    const auto found = prove(seconds, invocation.settings());
    invocation.end_budget();
    // The file comes first, so that it is saved even if nobody reads the findings.
    if (path) {
      file.write(certificate_of(found));
      file.finish();
    }
    if (path.value_or("") == "-") {
      invocation.finish(found.report);
    } else {
      invocation.answer(found, [](const auto& proved) { return to_string(proved); });
    }
    return code_of(found);
  });
}

}  // namespace nimbit::cli
