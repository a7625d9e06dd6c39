// The options of a rule, from the evaluator of formulas. Its rows are the members of one option for
// many positions. A linear family gives runs. To find the members of any other, a search halves
// first the column and then the range of each variable, and drops each part that plainly has none.
#include <cmath>
#include <numeric>

#include "host/games/general/compiled_option.hpp"
#include "host/games/general/linear_option.hpp"
#include "kernels/rows/cpu/evaluator.hpp"

namespace nimbit::general {
namespace {

constexpr double kMostRows = 2048;
constexpr std::size_t kMembersThatEndAColumn = 1 << 15;
constexpr u64 kRunMembersThatEndAColumn = 1 << 22;
constexpr u64 kRunMembersInATurn = 8;
constexpr std::size_t kTurnsForABatch = 32;  // the cost of calling the evaluator, in members

class RuleLister : public OptionLister {
 public:
  RuleLister(const PositionRule& rule, const Store& store)
      : store_(store), box_(store.layout().box), coordinates_(rule.dimensions) {
    for (const PositionRule::Option& option : rule.options) {
      options_.emplace_back(option, rule.dimensions);
      pieces_.push_back(LinearOption::pieces_of(option, rule.dimensions));
    }
  }

  void list(const Column& column, const Deadline& deadline, OptionKeys& keys) override {
    deadline_ = &deadline;
    keys.count = keys.pitch = column.count;
    keys.stays_in_box = true;
    const auto groups = static_cast<std::size_t>(std::ranges::count_if(options_, is_group));
    keys.groups.resize(groups);
    keys.singles.resize((options_.size() - groups) * column.count);
    keys.runs.clear();
    find_coordinates(column);
    auto pieces = pieces_.begin();
    u64* singles = keys.singles.data();
    auto group = keys.groups.begin();
    for (const CompiledOption& option : options_) {
      const std::span<const LinearOption> linear = *pieces++;
      if (!is_group(option)) {
        keys.stays_in_box &= find_keys(option, coordinates_, column.count, {singles});
        singles += column.count;
        continue;
      }
      for (std::vector<u64>& part : group->parts) part.clear();
      group->ends.assign(keys.count + 1, 0);
      if (linear.empty() || !add_runs(linear, option.written, keys)) {
        keys.count =
            search(option, option.all_members(column.start, column.start), 0, keys.count, *group);
        std::partial_sum(group->ends.begin(), group->ends.end(), group->ends.begin());
      }
      ++group;
    }
  }

 private:
  using Inputs = std::vector<Vec>;  // for each input, its value in each row
  using Parts = std::array<u64*, PositionRule::kMostParts>;

  static bool is_group(const CompiledOption& option) {
    return option.is_family() || option.written.parts.size() > 1;
  }

  void find_coordinates(const Column& column) {
    for (Vec& values : coordinates_) values.resize(column.count);
    Vec& x = position_ = column.start;
    for (std::size_t first = 0; first < column.count; advance(x, box_)) {
      const auto run = std::min(std::max<i64>(box_.back() - x.back(), 1),
                                static_cast<i64>(column.count - first));
      for (std::size_t axis = 0; axis + 1 < x.size(); ++axis)
        std::fill_n(&coordinates_[axis][first], run, x[axis]);
      std::iota(&coordinates_.back()[first], &coordinates_.back()[first] + run, x.back());
      first += static_cast<std::size_t>(run);
      x.back() += run - 1;
    }
  }

  // Adds a run for each piece and position, and may shorten the column. If some run cannot be
  // found, it adds none, and returns false.
  bool add_runs(std::span<const LinearOption> pieces, const PositionRule::Option& option,
                OptionKeys& keys) {
    const std::size_t rows = 2 * keys.count;
    members_.resize(std::max(members_.size(), option.inputs.size()));
    for (std::size_t input = 0; input < option.inputs.size(); ++input) {
      Vec& values = members_[input];
      values.resize(std::max(values.size(), rows));
      for (std::size_t row = 0; row < rows; ++row) {
        values[row] = input < box_.size() ? coordinates_[input][row / 2]
                                          : static_cast<i64>(option.starts[0] + row % 2);
      }
    }
    const std::size_t before = keys.runs.size();
    for (const LinearOption& piece : pieces) {
      values_.clear();
      bool is_found = evaluate(piece.formulas, members_, rows);
      keys.runs.resize(keys.runs.size() + keys.pitch);
      const auto runs = std::span(keys.runs).last(keys.pitch);
      u64 members = 0;
      for (std::size_t i = 0; is_found && i < keys.count; ++i) {
        is_found = piece.find_run(values_, i, box_, runs[i]);
        if ((members += runs[i].count) >= kRunMembersThatEndAColumn) keys.count = i + 1;
      }
      deadline_->tick(members / kRunMembersInATurn + rows + kTurnsForABatch);
      if (is_found) continue;
      keys.runs.resize(before);
      return false;
    }
    return true;
  }

  // Adds the members that the positions first..end-1 have in the ranges of the variables. Returns
  // `end`, or the position before which it stopped because the group had become large.
  // NOLINTNEXTLINE(misc-no-recursion): each call halves a range
  std::size_t search(const CompiledOption& option, Region region, std::size_t first,
                     std::size_t end, OptionKeys::Group& group) {
    for (std::size_t axis = 0; axis < option.dimensions; ++axis) {
      const auto [least, greatest] =
          std::ranges::minmax(std::span(coordinates_[axis]).subspan(first, end - first));
      region[axis] = {.low = least, .high = greatest};
    }
    const double members = option.tighten(region);
    deadline_->tick(kTurnsForABatch);
    if (members * static_cast<double>(end - first) <= kMostRows) {
      if (members > 0) add_members(option, region, first, end, static_cast<u32>(members), group);
      return end;
    }
    if (end - first > 1) {
      const std::size_t middle = (first + end) / 2;
      const std::size_t reached = search(option, region, first, middle, group);
      if (reached < middle || group.parts[0].size() >= kMembersThatEndAColumn) return reached;
      return search(option, region, middle, end, group);
    }
    if (std::isinf(members)) option.refuse_unbounded(region);
    if (group.ends[end] + kMostRows > CompiledOption::kMostMembers) {
      region.resize(option.dimensions);
      option.refuse(region, "has more members to try than the limit of 2^27",
                    "start from smaller positions");
    }
    Interval& range = *std::ranges::find_if(region, [](Interval r) { return r.low < r.high; });
    const auto [low, high] = range;
    range.high = (low + high) / 2;
    search(option, region, first, end, group);
    range = {.low = range.high + 1, .high = high};
    return search(option, region, first, end, group);
  }

  // Each position has `members` rows, in which the last variable runs fastest.
  void add_members(const CompiledOption& option, const Region& region, std::size_t first,
                   std::size_t end, u32 members, OptionKeys::Group& group) {
    const std::size_t rows = members * (end - first);
    members_.resize(std::max(members_.size(), region.size()));
    std::size_t repeats = 1;
    for (std::size_t input = region.size(); input-- > 0;) {
      Vec& values = members_[input];
      values.resize(std::max(values.size(), rows));
      i64* out = values.data();
      if (input < option.dimensions) {
        for (std::size_t i = first; i < end; ++i)
          out = std::fill_n(out, members, coordinates_[input][i]);
        continue;
      }
      const auto low = static_cast<i64>(region[input].low);
      const auto count = static_cast<i64>(region[input].high - low + 1);
      for (; repeats == 1 && out < values.data() + rows; out += count)
        std::iota(out, out + count, low);
      for (i64 run = 0; out < values.data() + rows; ++run)
        out = std::fill_n(out, repeats, low + run % count);
      repeats *= static_cast<std::size_t>(count);
    }
    Parts parts{};
    for (std::size_t part = 0; part < option.written.parts.size(); ++part) {
      std::vector<u64>& keys = group.parts.at(part);
      keys.resize(keys.size() + rows);
      parts.at(part) = &keys[keys.size() - rows];
    }
    find_keys(option, members_, rows, parts);
    for (std::size_t i = first; i < end; ++i) group.ends[i + 1] += members;
  }

  // Adds a column to values_ for each formula. Returns whether all of its columns are narrow.
  bool evaluate(std::span<const Formula> formulas, const Inputs& inputs, std::size_t rows) {
    const cpu::Evaluator::Load load = [&](u32 input, cpu::RowList listed, cpu::Values& out) {
      const i64* from = inputs[input].data();
      i64* to = out.make_narrow(listed.size());
      if (listed.size() == rows) {
        std::copy_n(from, rows, to);
      } else {
        std::ranges::transform(listed, to, [=](u32 row) { return from[row]; });
      }
    };
    evaluators_.resize(std::max(evaluators_.size(), values_.size() + formulas.size()));
    for (const Formula& formula : formulas)
      values_.push_back(&evaluators_[values_.size()].run(formula.steps, rows, load));
    return std::ranges::all_of(values_, &cpu::Values::is_narrow);
  }

  // Sets a key in each part for each row. Returns true only if all of them stay in the box.
  bool find_keys(const CompiledOption& option, const Inputs& inputs, std::size_t rows,
                 Parts parts) {
    deadline_->tick(rows + kTurnsForABatch);
    values_.clear();
    evaluate(option.guards, inputs, rows);
    const bool are_narrow = evaluate(option.entries, inputs, rows);
    if (are_narrow && find_keys_in_box(option, rows, parts)) return true;
    for (std::size_t row = 0; row < rows; ++row) {
      if (!are_narrow || parts[0][row] == kUnknown) find_any_keys(option, inputs, row, parts);
    }
    return false;
  }

  // Returns false if a member may leave the box. The first part of one that does gets kUnknown.
  bool find_keys_in_box(const CompiledOption& option, std::size_t rows, Parts parts) const {
    static_assert(kUnknown == 0 && kNoOption == 1);
    const std::span<const cpu::Values* const> values = values_;
    cpu::PositionColumns columns{.guards = values.first(option.guards.size()),
                                 .entries = values.subspan(option.guards.size())};
    bool stays_in_box = true;
    for (std::size_t part = 0; part < option.written.parts.size(); ++part) {
      const bool is_nim_heap = option.written.parts[part].is_nim_heap;
      columns.box = Store::box_of_part(is_nim_heap, box_);
      columns.first_number = is_nim_heap ? kValues : Store::kFirstCell;
      stays_in_box &= cpu::number_cells(columns, {parts.at(part), rows});
      columns.entries = columns.entries.subspan(columns.box.size());
    }
    for (std::size_t row = 0; parts[1] != nullptr && row < rows; ++row) {
      if (parts[1][row] < kValues && parts[0][row] != kNoOption) parts[0][row] = parts[1][row];
    }
    return stays_in_box;
  }

  // For one row, whose values may be of any size, or failures.
  void find_any_keys(const CompiledOption& option, const Inputs& inputs, std::size_t row,
                     Parts parts) {
    const auto member = [&] {
      Region region;
      for (std::size_t input = 0; input < option.written.inputs.size(); ++input)
        region.push_back({.low = inputs[input][row], .high = inputs[input][row]});
      return region;
    };
    parts[0][row] = kNoOption;
    bool fails = false;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      const i128 value = (*values_[i])[row];
      if (value != kFailure && (i < option.guards.size() ? value != 0 : value < 0)) return;
      fails = fails || value == kFailure;
    }
    // An entry may overflow because it is far below 0.
    if (fails && option.is_empty(member())) return;
    if (fails) {
      option.refuse(member(), "has an overflow, a division by zero, an inner fraction or no value",
                    "add a condition, or round a quotient down with //");
    }
    auto next = values_.begin() + std::ssize(option.guards);
    for (std::size_t part = 0; part < option.written.parts.size(); ++part) {
      const OptionPart& written = option.written.parts[part];
      Vec& x = position_;
      x.resize(written.entries.size());
      for (i64& entry : x)
        entry = static_cast<i64>(std::min<i128>((**next++)[row], FiniteRules::kCap));
      const u64 key =
          written.is_nim_heap ? Store::key_of_nim_heap(static_cast<u64>(x[0])) : store_.key_of(x);
      if (key == kUnknown || x[0] == FiniteRules::kCap) {
        option.refuse(member(),
                      fmt::format("runs away past {}, the limit for this box",
                                  describe_position(corner_of(store_.layout().limits))),
                      "see that play ends");
      }
      parts.at(part)[row] = key;
    }
  }

  const Store& store_;
  Vec box_;
  std::vector<CompiledOption> options_;
  std::vector<std::vector<LinearOption>> pieces_;  // of each option
  const Deadline* deadline_ = nullptr;

  // The rest is scratch memory.
  Inputs coordinates_;  // of the column's positions
  Inputs members_;      // of a family
  std::deque<cpu::Evaluator> evaluators_;
  std::vector<const cpu::Values*> values_;  // of an option's guards, and then of its entries
  Vec position_;
};

}  // namespace

std::unique_ptr<OptionLister> lister_of(const PositionRule& rule, const Store& store) {
  return std::make_unique<RuleLister>(rule, store);
}

}  // namespace nimbit::general
