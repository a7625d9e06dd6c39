#include "host/jobs/quotient.hpp"

#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/games/misere/certificate.hpp"
#include "host/games/misere/quotient.hpp"
#include "host/games/misere/verify.hpp"
#include "host/games/solve/solve.hpp"
#include "host/run/backend.hpp"

namespace nimbit {
namespace {

void add_verification(const misere::QuotientSearch& search, const RunOptions& options,
                      Report& report) {
  report.remark +=
      fmt::format("; the checker passed the heaps up to {}, and the reference tried {} sums",
                  search.last_heap(), misere::verify_quotient(search, options));
}

std::vector<mpz_class> read_heaps(const std::string& word) {
  const std::size_t count = word.starts_with('@') ? 1 : split(word, ",").size();
  std::vector<mpz_class> heaps;
  for (const solver::Position& position : solver::parse_positions({word}, count))
    heaps.insert(heaps.end(), position.begin(), position.end());
  return heaps;
}

}  // namespace

MisereQuotient prove_quotient(const Game& game, double budget_seconds, const Settings& settings) {
  return make_call(settings, "heaps", [&](Call& call) {
    const Deadline deadline = call.deadline(budget_seconds);
    if (!game.defeated.empty())
      throw Refusal("a quotient is of all sums of heaps", "leave out `defeated`");
    const AnyGame parsed = call.parse({game.rules, true});
    MisereQuotient found{.report = host_report(call.options(), "a proof runs on the host")};
    const auto search = std::make_shared<misere::QuotientSearch>(parsed.as_heap_game());
    try {
      search->reach(game.max_heap != 0 ? game.max_heap : kMaxU64, deadline);
    } catch (const Undecided& error) {
      found.shortfall = fmt::format("at heap {}, {}", search->last_heap() + 1, error.what());
    }
    add_verification(*search, call.options(), found.report);
    const misere::Presentation presentation(search->quotient().monoid());
    found.order = presentation.words.size();
    found.presentation = presentation.text;
    found.p_portion = presentation.p_portion;
    for (const misere::Element image : search->quotient().images())
      found.values.push_back(presentation.words[image]);
    if (const auto& period = search->period()) {
      found.proved = true;
      found.period = low_word(period->period);
      found.preperiod = low_word(period->preperiod);
    }
    found.growth = search->growth();
    found.proof = {search, &search->quotient()};
    return call.complete(std::move(found), parsed.notes);
  });
}

std::string to_string(const MisereQuotient& quotient) {
  std::string text = quotient.proved
                         ? "proved for all heaps\n"
                         : fmt::format("partial: proved only for heaps of up to {} beans{}{}\n",
                                       quotient.values.size() - 1,
                                       quotient.shortfall.empty() ? "" : "; ", quotient.shortfall);
  for (const auto& [heap, order, p_classes] : quotient.growth)
    text += fmt::format("from heap {} order {} p_classes {}\n", heap, order, p_classes);
  text += fmt::format("order {}\np_classes {}\npresentation {}\np_portion {}\n", quotient.order,
                      quotient.p_portion.size(), quotient.presentation,
                      fmt::join(quotient.p_portion, " "));
  if (quotient.period && quotient.preperiod)
    text += fmt::format("period {}\npreperiod {}\n", *quotient.period, *quotient.preperiod);
  return text + fmt::format("values {}\n", fmt::join(quotient.values, " "));
}

std::string certificate_of(const MisereQuotient& quotient) {
  if (!quotient.proof) throw Refusal("this quotient did not come from prove_quotient()");
  return misere::certificate_of(*quotient.proof, quotient.proved);
}

// Classes only ever part as heaps are added, so a partial quotient is enough to tell two apart.
Congruence compare_sums(const HeapRules& rules, const std::string& p, const std::string& q,
                        const Deadline& deadline, const RunOptions& options) {
  std::vector<mpz_class> first = read_heaps(p);
  std::vector<mpz_class> second = read_heaps(q);
  for (auto* heaps : {&first, &second}) {
    std::erase(*heaps, 0);
    std::ranges::sort(*heaps);
  }
  Congruence found{true,
                   {},
                   "their outcomes are the same, whatever heaps are added",
                   host_report(options, "a proof runs on the host")};
  if (first == second) return found;
  misere::QuotientSearch search(rules);
  try {
    for (const auto* heaps : {&first, &second})
      search.reach(heaps->empty() ? 0 : heaps->back(), deadline);
    while (!search.period() && search.image(first) == search.image(second))
      search.reach(search.last_heap() + 1, deadline);
  } catch (const Undecided& error) {
    throw Undecided(fmt::format(
        "the misere quotient is known only up to heap {}, and that does not tell them apart: {}",
        search.last_heap(), error.what()));
  }
  add_verification(search, options, found.report);
  if (search.image(first) == search.image(second)) return found;
  const std::vector<u64> added = search.tell_apart(search.image(first), search.image(second));
  first.insert(first.end(), added.begin(), added.end());
  found.congruent = false;
  found.witness = fmt::format("({})", added.empty() ? "0" : fmt::to_string(fmt::join(added, ",")));
  found.reason =
      fmt::format("with these heaps added, the {} is a P-position and the other is not",
                  search.quotient().monoid().is_p[search.image(first)] ? "first" : "second");
  return found;
}

}  // namespace nimbit
