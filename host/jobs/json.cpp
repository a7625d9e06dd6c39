// The JSON form of each result. Its keys and their order are part of nimbit's interface.
#include <nlohmann/json.hpp>

#include "host/base/numbers.hpp"
#include "host/include/nimbit/nimbit.hpp"
#include "host/jobs/channel.hpp"

namespace nimbit {
namespace {

using Json = nlohmann::ordered_json;

// A file's name, or a quotation from it, may be in any encoding.
std::string dump(const Json& object) {
  return object.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json number(const std::string& decimal) { return decimal; }
Json number(std::integral auto value) { return std::to_string(value); }

template <class Number>
Json number(const std::optional<Number>& value) {
  return value ? number(*value) : Json();
}

Json numbers(const std::array<i64, 3>& triple) {
  return {number(triple[0]), number(triple[1]), number(triple[2])};
}

// A position of one heap is a number, and any other a list of them.
Json position(std::string_view text) {
  if (!text.starts_with('(')) return text;
  return split(text.substr(1, text.size() - 2), ",");
}

Json json_of(const Difference& difference) {
  Json object{
      {"at", difference.at}, {"found", difference.found}, {"expected", difference.expected}};
  if (difference.line) object["line"] = number(*difference.line);
  return object;
}

std::string as_line(Json object, const Destination::Options& options, const Report& report) {
  if (!options.output && !options.take) {
    object["run"] = {{"backend", name_of(report.backend)},  {"threads", report.threads},
                     {"seconds", report.seconds},           {"verify", name_of(report.verify)},
                     {"computed", number(report.computed)}, {"verified", number(report.verified)}};
    if (!report.method.empty()) object["run"]["method"] = report.method;
  }
  return dump(object) + '\n';
}

}  // namespace

void Destination::write_json(std::string_view object, const Report& report) {
  write(as_line(Json::parse(object), channel_->options, report));
}

void JsonList::require_space(double bytes) const {
  destination_.channel().output().require_space(bytes);
}

// The elements go between the brackets of an object whose list is empty.
void JsonList::write(std::string_view elements) {
  if (!std::exchange(begun_, true)) {
    const std::string empty = dump({{key_, Json::array()}});
    destination_.write(empty.substr(0, empty.find(']')));
  }
  destination_.write(elements);
}

void JsonList::end(std::string_view rest, const Report& report) {
  Json object{{key_, Json::array()}};
  object.update(Json::parse(rest));
  const std::string line = as_line(std::move(object), destination_.channel().options, report);
  write(std::string_view(line).substr(line.find(']')));
}

std::string to_json(const Totals& totals) {
  Json object;
  for (const Field& field : totals.fields) {
    // An expression's own text may have a dot, as 2.5e9 has.
    const std::size_t dot = field.key.rfind('.');
    Json& group = dot == std::string::npos ? object : object[field.key.substr(0, dot)];
    group[field.key.substr(dot + 1)] = number(field.number);
  }
  return dump(object);
}

std::string to_json(const GoPlay& play) {
  return dump({{"boards", play.boards}, {"period", number(play.period)}});
}

std::string to_json(const Iterates& iterates) {
  return dump({{"steps", number(iterates.steps)},
               {"moves", iterates.more_moves.value_or(std::to_string(iterates.moves))},
               {"settled_in_box", iterates.settled_in_box},
               {"reflexive", iterates.reflexive}});
}

std::string to_json(const StarProof& proof) {
  Json object;
  if (proof.steps) object["steps"] = number(*proof.steps);
  object["proved"] = proof.proved;
  if (proof.steps) object["reflexive"] = proof.reflexive ? Json(*proof.reflexive) : Json();
  for (const auto& [preperiod, period, moves] : proof.iterates) {
    object["iterates"].push_back({{"preperiod", number(preperiod)}, {"period", number(period)}});
    if (proof.lists_all_moves) object["iterates"].back()["moves"] = moves;
  }
  for (const u64 threshold : proof.thresholds) object["thresholds"].push_back(number(threshold));
  for (const u64 period : proof.periods) object["periods"].push_back(number(period));
  if (proof.limit) object["limit"] = *proof.limit;
  if (!proof.shortfall.empty()) object["shortfall"] = proof.shortfall;
  return dump(object);
}

std::string to_json(const Solution& solution) {
  Json after;
  for (const std::string& text : solution.after) after.push_back(position(text));
  return dump({{"outcome", solution.is_p_position ? "P" : "N"},
               {"grundy", number(solution.grundy)},
               {"after", after}});
}

std::string to_json(const Period& period) {
  return dump({{"period", to_string(period.period)},
               {"preperiod", to_string(period.preperiod)},
               {"proved", true},
               {"saltus", number(period.saltus)}});
}

std::string to_json(const MisereQuotient& quotient) {
  Json growth = Json::array();
  for (const auto& [heap, order, p_classes] : quotient.growth)
    growth.push_back(
        {{"heap", number(heap)}, {"order", number(order)}, {"p_classes", number(p_classes)}});
  return dump({{"order", number(quotient.order)},
               {"p_classes", number(quotient.p_portion.size())},
               {"presentation", quotient.presentation},
               {"p_portion", quotient.p_portion},
               {"values", quotient.values},
               {"period", number(quotient.period)},
               {"preperiod", number(quotient.preperiod)},
               {"proved", quotient.proved},
               {"growth", growth},
               {"shortfall", quotient.shortfall.empty() ? Json() : Json(quotient.shortfall)}});
}

std::string to_json(const Congruence& congruence) {
  return dump({{"congruent", congruence.congruent},
               {"witness", congruence.witness ? position(*congruence.witness) : Json()}});
}

std::string to_json(const Verdict& verdict) {
  const auto& differences = verdict.differences;
  Json object{{"ok", verdict.kind == Verdict::Kind::kRight},
              {"checked", number(verdict.checked)},
              {"first_difference", differences.empty() ? Json() : json_of(differences[0])},
              {"verdict", verdict.text},
              {"sequence", verdict.sequence.empty() ? Json() : Json(verdict.sequence)}};
  if (verdict.share) object["share"] = *verdict.share;
  if (verdict.lists_all) {
    Json& list = object["differences"] = Json::array();
    for (const Difference& difference : differences) list.push_back(json_of(difference));
  }
  return dump(object);
}

std::string to_json(const SmithForms& forms, bool one_degree) {
  Json lists = Json::array();
  for (const auto& [ones, others] : forms.diagonals) {
    Json::array_t entries(ones, "1");
    entries.insert(entries.end(), others.begin(), others.end());
    lists.push_back(std::move(entries));
  }
  return dump({{"exponents", numbers(forms.exponents)},
               {"smith", std::move(one_degree ? lists.at(0) : lists)},
               {"failing_characteristics", forms.failing_characteristics}});
}

std::string to_json(const BoxCount& count) {
  return dump({{"box", numbers(count.box)},
               {"determinant", count.determinant},
               {"plane_partitions", count.plane_partitions}});
}

std::string to_json(const GraphCount& count) {
  return dump({{"n", number(count.n)},
               {"edges", number(count.edges)},
               {"order", number(count.order)},
               {"fixed", number(count.fixed)},
               {"polynomial", number(count.polynomial)}});
}

}  // namespace nimbit
