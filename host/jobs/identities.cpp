#include "host/include/nimbit/identities.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "host/base/machine.hpp"
#include "host/identities/sweeps.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {
namespace {

using namespace identities;
using Json = nlohmann::ordered_json;

std::vector<std::string> in_decimal(const std::vector<mpz_class>& numbers) {
  std::vector<std::string> texts(numbers.size());
  std::ranges::transform(numbers, texts.begin(), [](const mpz_class& n) { return n.get_str(); });
  return texts;
}

std::optional<std::string> in_decimal(const std::optional<mpz_class>& number) {
  return number ? std::optional(number->get_str()) : std::nullopt;
}

Ranges ranges_of(const std::array<Option, 3>& texts, std::string_view what, u64 most) {
  Ranges ranges{};
  for (std::size_t i = 0; i < ranges.size(); ++i)
    ranges[i] = parse_exact_range(texts[i].value_or(""), what, {1, most});
  return ranges;
}

Report run(const Smith& job, const RunOptions& options,
           const std::function<void(const SmithForms&)>& take) {
  const Ranges exponents = ranges_of(job.exponents, "the exponent", kLargestExponent);
  std::optional<Range> degrees;
  if (job.degree) degrees = parse_exact_range(*job.degree, "`degree`", {0, 3 * kLargestExponent});
  return sweep_smith(exponents, degrees, options, [&](const SmithCase& found) {
    SmithForms forms{found.exponents, found.first_degree, {}, in_decimal(found.failing_primes)};
    for (const SmithForm& form : found.forms)
      forms.diagonals.push_back({form.ones, in_decimal(form.others)});
    take(forms);
  });
}

Report run(const PlanePartitions& job, const RunOptions& options,
           const std::function<void(const BoxCount&)>& take) {
  const Ranges sides = ranges_of(job.sides, "the side", kLargestBoxSide);
  const std::string symmetry = job.symmetry.value_or("1");
  if (job.symmetry && symmetry != "3" && symmetry != "6" && symmetry != "8")
    throw Refusal(fmt::format("`class` {} is not known", in_quotes(symmetry)),
                  "choose from 3, 6 and 8");
  return sweep_boxes(
      sides, static_cast<Symmetry>(std::stoi(symmetry)), options, [&](const BoxCase& found) {
        take({found.box, found.determinant.get_str(), found.plane_partitions.get_str()});
      });
}

Report run(const Noncrossing& job, const RunOptions& options, const TakeGraphCounts& take) {
  const Range points = parse_exact_range(job.points.value_or(""), "N", {2, kMostPoints});
  if (job.polynomial) {
    // About n polynomials of n^2 terms with n digits, for each n.
    const auto n = static_cast<double>(points.last);
    require_memory(3 * n * n * n * n * static_cast<double>(points.count()),
                   "the text of these polynomials", "take a smaller N");
  }
  return sweep_sieving(points, job.polynomial, options, [&](i64 n, const Sieving& sieving) {
    std::vector<GraphCount> counts(sieving.rows.size());
    std::ranges::transform(sieving.rows, counts.begin(), [n](const SievingRow& row) {
      return GraphCount{n, row.edges, row.order, in_decimal(row.fixed), in_decimal(row.value)};
    });
    take(counts, sieving.polynomials);
  });
}

template <class Job, class Take>
Report stream_all(const Job& job, const char* unit, const Take& take, const Settings& settings) {
  return make_call(settings, unit, [&](Call& call) {
    return call.complete(
        run(job, call.options(), [&](const auto&... found) { hand_over(take, found...); }));
  });
}

// In JSON, a single case is the object itself, and the cases of a range are its list `cases`.
class CaseWriter {
 public:
  CaseWriter(Call& call, Destination& destination, const std::array<Option, 3>& parameters)
      : json(destination.wants_json("this result")), call_(call), destination_(destination) {
    if (std::ranges::any_of(parameters,
                            [](const Option& text) { return is_range(text.value_or("")); }))
      list_.emplace(destination, "cases");
    call.open(destination);
  }

  const bool json;

  void add(std::string text) {
    if (!json) return destination_.write(text);
    if (list_) return list_->add(text);
    only_ = std::move(text);
  }

  Agreement finish(bool holds, const Report& report) {
    if (json) {
      Json rest = Json::parse(only_);
      rest["holds"] = holds;
      if (list_) list_->end(rest.dump(), call_.complete(report));
      if (!list_) destination_.write_json(rest.dump(), call_.complete(report));
    }
    return {holds, call_.finish(report)};
  }

 private:
  Call& call_;
  Destination& destination_;
  std::optional<JsonList> list_;
  std::string only_ = "{}";
};

std::string as_text(const SmithForms& forms, bool all_degrees) {
  std::string text = fmt::format("# exponents {}\n", fmt::join(forms.exponents, " "));
  for (i64 degree = forms.first_degree; auto [ones, entries] : forms.diagonals) {
    if (ones > 0) entries.insert(entries.begin(), fmt::format("1^{}", ones));
    text += fmt::format("U_{} {}\n", degree++, fmt::join(entries, " "));
  }
  const auto& primes = forms.failing_characteristics;
  return fmt::format("{}{} in {}\n", text,
                     all_degrees ? "weak Lefschetz property fails" : "rank falls",
                     primes.empty() ? "no characteristic"
                                    : fmt::format("characteristic {}", fmt::join(primes, " ")));
}

}  // namespace

Report stream(const Smith& job, const std::function<void(const SmithForms&)>& take,
              const Settings& settings) {
  return stream_all(job, "maps", take, settings);
}

Report stream(const PlanePartitions& job, const std::function<void(const BoxCount&)>& take,
              const Settings& settings) {
  return stream_all(job, "boxes", take, settings);
}

Report stream(const Noncrossing& job, const TakeGraphCounts& take, const Settings& settings) {
  return stream_all(job, "counts", take, settings);
}

Agreement write(const Smith& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "maps", [&](Call& call) {
    CaseWriter cases(call, destination, job.exponents);
    const bool one_degree = job.degree && !is_range(*job.degree);
    return cases.finish(
        true, run(job, call.options(), [&](const SmithForms& forms) {
          cases.add(cases.json ? to_json(forms, one_degree) : as_text(forms, !job.degree));
        }));
  });
}

Agreement write(const PlanePartitions& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "boxes", [&](Call& call) {
    CaseWriter cases(call, destination, job.sides);
    bool holds = true;
    const Report report = run(job, call.options(), [&](const BoxCount& count) {
      const bool agrees = count.determinant == count.plane_partitions;
      holds = holds && agrees;
      cases.add(cases.json ? to_json(count)
                           : fmt::format("box {} determinant {} plane_partitions {}{}\n",
                                         fmt::join(count.box, " "), count.determinant,
                                         count.plane_partitions, agrees ? "" : " DIFFER"));
    });
    return cases.finish(holds, report);
  });
}

Agreement write(const Noncrossing& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "counts", [&](Call& call) {
    const bool json = destination.wants_json("this result");
    Output& output = call.open(destination);
    JsonList rows(destination, "rows");
    Json rest = Json::object();
    bool holds = true;
    bool counted = true;
    std::string text = "# n edges order fixed polynomial\n";
    const auto take = [&](const std::vector<GraphCount>& counts, const auto& polynomials) {
      const i64 n = counts.at(0).n;
      counted = n <= kMostCountedPoints;
      for (const GraphCount& row : counts) {
        const bool agrees = row.polynomial && (!row.fixed || row.fixed == row.polynomial);
        holds = holds && agrees;
        if (json) rows.add(to_json(row));
        if (!json)
          text +=
              fmt::format("{} {} {} {} {}{}\n", n, row.edges, row.order, row.fixed.value_or("none"),
                          row.polynomial.value_or("none"), agrees ? "" : " DIFFER");
      }
      for (i64 edges = n - 1; const std::string& polynomial : polynomials) {
        if (!json) text += fmt::format("# c({},{};q) = {}\n", n, edges, polynomial);
        if (json) {
          rest["polynomials"].push_back({{"n", std::to_string(n)},
                                         {"edges", std::to_string(edges)},
                                         {"polynomial", polynomial}});
        }
        ++edges;
      }
      if (!json) output.write(std::exchange(text, {}));
    };
    const Report report = run(job, call.options(), take);
    const std::string uncounted = fmt::format(
        "graphs are counted up to n = {}; past that, this is the polynomial's side alone",
        kMostCountedPoints);
    if (json) {
      rest["holds"] = holds && !counted ? Json() : Json(holds);
      rows.end(rest.dump(), call.complete(report));
      if (!counted) call.tell(uncounted);
    } else {
      const std::string verdict = counted ? "the two sides agree" : uncounted;
      output.write(fmt::format("# {}\n", holds ? verdict : "the two sides differ"));
    }
    return Agreement{holds, call.finish(report)};
  });
}

}  // namespace nimbit
