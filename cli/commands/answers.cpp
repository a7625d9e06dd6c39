// The commands whose result the library returns, and which print it as text or as JSON.
#include <fmt/ranges.h>

#include "cli/invocation.hpp"

namespace nimbit::cli {
namespace {

// In both of these, `what` names the answer, and `undecided` is as in Invocation::search().
template <class Given, class AsText>
ExitCode search(const Given& given, std::string_view what, std::string_view undecided,
                AsText as_text) {
  Invocation invocation(given, what);
  return invocation.search(
      undecided, [&] { return invocation.answer(given.answer(invocation.settings()), as_text); });
}

// For a search whose findings go to standard output, and whose -o is for a certificate.
// code_of(findings) is the exit code once they are written.
template <class Given, class CodeOf>
ExitCode certify(const Given& given, std::string_view what, std::string_view undecided,
                 CodeOf code_of, std::string_view file_holds = "a certificate") {
  options::SharedArguments shown = given;
  shown.to = {.format = shown.to.format};
  Invocation invocation(shown, what);
  const Option& path = given.to.output;
  Destination file({.output = path, .force = given.to.force});
  const SignalWatch watch(file);
  static_cast<void>(file.wants_json(file_holds));
  if (path) file.open(invocation.settings());
  return invocation.search(undecided, [&] {
    const auto found = given.answer(invocation.settings());
    // The file comes first, so that it is saved even if nobody reads the findings.
    if (path) {
      file.write(certificate_of(found));
      file.finish();
    }
    if (path.value_or("") == "-") {
      invocation.finish(found.report);
    } else {
      invocation.answer(found, [](const auto& proved) { return spell_options(to_string(proved)); });
    }
    return code_of(found);
  });
}

}  // namespace

ExitCode run(const options::Arguments<Go>& given) {
  Invocation invocation(given, "a play");
  return invocation.answer(play(given.job, invocation.settings()), [](const GoPlay& found) {
    return fmt::format("{}\nperiod {}\n", fmt::join(found.boards, "\n"), found.period);
  });
}

ExitCode run(const options::PeriodArguments& given) {
  if (given.asks_for_a_file()) {
    Invocation invocation(given);
    return invocation.finish(given.answer(invocation.destination(), invocation.settings()).report);
  }
  const auto as_text = [](const Period& found) { return to_string(found); };
  return search(given, "a period",
                R"({"period":null,"preperiod":null,"proved":false,"saltus":null})", as_text);
}

ExitCode run(const options::SolveArguments& given) {
  const auto as_text = [&](const Solution& found) {
    return fmt::format("outcome {}\n{}after {}\n", found.is_p_position ? 'P' : 'N',
                       given.misere ? "" : "grundy " + found.grundy.value_or("unknown") + '\n',
                       found.after.empty() ? "none" : fmt::to_string(fmt::join(found.after, " ")));
  };
  return search(given, "a solution", R"({"outcome":null,"grundy":null,"after":null})", as_text);
}

ExitCode run(const options::CongruentArguments& given) {
  const auto as_text = [](const Congruence& found) {
    return (found.witness ? "congruent no\nwitness " + *found.witness + '\n'
                          : "congruent yes\nproved: ") +
           found.reason + '\n';
  };
  return search(given, "a congruence", R"({"congruent":null,"witness":null})", as_text);
}

ExitCode run(const options::StrategyArguments& given) {
  constexpr std::string_view kNoStrategy =
      R"({"proved":false,"method":null,"generating_function":null,"quotient_order":null})";
  constexpr std::string_view kNoSectors = R"({"proved":false,"method":null,"sectors":null})";
  return certify(given, "a strategy", given.summary || given.grundy ? kNoSectors : kNoStrategy,
                 [](const Strategy&) { return kDone; });
}

ExitCode run(const options::QuotientArguments& given) {
  return certify(
      given, "a quotient", R"({"order":null,"proved":false})",
      [](const MisereQuotient& found) { return found.shortfall.empty() ? kDone : kUndecided; });
}

ExitCode run(const options::StarArguments& given) {
  if (!given.is_search()) return write_job(given.job, given);
  return certify(
      given, "without `size` or `window`, the answer",
      given.job.limit
          ? R"({"proved":false,"thresholds":null,"periods":null})"
          : R"({"steps":null,"proved":false,"reflexive":null,"iterates":[],"limit":null})",
      [](const StarProof& found) { return found.shortfall.empty() ? kDone : kUndecided; },
      "without `size` or `window`, the file");
}

ExitCode run(const options::Arguments<Check>& given) {
  Invocation invocation(given, "a verdict");
  Verdict verdict = check(given.job, invocation.settings());
  verdict.text = spell_options(verdict.text);
  for (Difference& difference : verdict.differences)
    difference.text = spell_options(difference.text);
  const auto kind = static_cast<std::size_t>(verdict.kind);
  invocation.answer(verdict, [kind](const Verdict& found) {
    std::string text;
    for (const Difference& difference : found.differences)
      text += "wrong: " + difference.text + '\n';
    // The form may have broken after some differences.
    if (!found.differences.empty() && found.text == found.differences[0].text) return text;
    return text + std::array{"ok: ", "wrong: ", "undecided: "}.at(kind) + found.text + '\n';
  });
  return std::array{kDone, kWrongValue, kUndecided}.at(kind);
}

}  // namespace nimbit::cli
