// Computes the terms of a catalogued sequence, as the lines of a b-file. The entry's job is run
// inside the call that wants the terms, as far as they need.
#pragma once

#include "host/jobs/call.hpp"
#include "host/oeis/catalogue.hpp"

namespace nimbit {

// Which terms are wanted. Either `count` or `upto` is set.
struct Extent {
  std::optional<u64> count{};  // the first terms

  // For a sequence that lists numbers: the terms up to this one.
  std::optional<u64> upto{};

  u64 unwanted = 0;  // this many terms at the start may be left out, where that saves work

  // With `count`, a list is searched only up to this number, and may then end early.
  u64 bound = kMaxU64;

  // If it is not 0, a sweep's list is searched from this number on, which is taken for the first
  // wanted term.
  u64 least = 0;
};

// Passes on whole lines of a b-file, up to the last wanted term.
class TermLines final : public Output {
 public:
  TermLines(Output& output, u64 offset, const Extent& extent)
      : output_(output), offset_(offset), most_(extent.count.value_or(kMaxU64)) {}

  void require_space(double bytes) const override { output_.require_space(bytes); }
  void write(std::string_view lines) override;

  u64 terms = 0;         // from the first of the sequence to the last that has passed
  u64 longest_term = 0;  // in digits, among the last lines of all writes

 private:
  Output& output_;
  u64 offset_;
  u64 most_;
};

struct TermRequest {
  const Sequence& sequence;
  Extent extent;
  Part part;
  Call& call;
  Output& output;

  // For terms that are totals: each is taken over this part of its job only.
  Part part_of_each{};

  bool is_piece = false;  // as in RunOptions

  // The call's options, with the verification that a b-file of this length gets.
  [[nodiscard]] RunOptions options() const;

  // The indices of the wanted terms of this part. It refuses `upto`.
  [[nodiscard]] Window indices() const;

  [[nodiscard]] Loan loan() const {
    return {.output = &output,
            .journal = call.journal(),
            .whole_check_seconds = options().whole_check_seconds,
            .is_piece = is_piece};
  }
};

struct TermSource {
  std::function<Report(const TermRequest&)> write;
  bool has_parts = true;  // if not, it must not be asked for any part but the first
  bool restarts = false;  // in each part, the indices start again at the offset

  // False if large terms have no second method, so that even `verify` full checks only the first.
  bool can_verify_all = true;

  // If each term is the total of a job, the aggregate that joins the totals of its parts.
  std::string aggregate{};

  // Set for a list of the places of records. With `upto` it can be asked for any of several parts
  // after all, and then writes the rows of its job, which a merge has to pick from again.
  std::optional<RowFilter::Kind> picker{};
};

TermSource source_of(const Sequence& sequence);

// A source for any stretch of the b-file that a job writes, and the first index of that file. None
// unless the job is a sweep in which a stretch does not depend on the rows before it.
std::optional<std::pair<TermSource, u64>> stretches_of(const options::AnyJob& job);

// The rest serves source_of().

// The range of a sweep is continued, and so is the box of a table.
TermSource source_of(const Sweep& job);
TermSource source_of(const Orders& job);
TermSource source_of(const GameTable& job, bool lists_positions);

// Some sequences have a formula, which reaches further than their job. None for any other.
std::optional<TermSource> formula_of(std::string_view a_number);

struct ComputedTerm {
  std::string digits;  // empty if a part of a job has no total
  Report report;
};

// Writes term_at(n) for each wanted index n. `threads` threads call it at once. With 0 threads, it
// runs on the job's own, and may save checkpoints and count its work.
Report write_each(const TermRequest& request, unsigned threads,
                  const std::function<ComputedTerm(u64)>& term_at);

// The side of the least box whose b-file has `terms` terms. Two heaps go by antidiagonals.
u64 side_for_terms(u64 terms, std::size_t dimensions);

}  // namespace nimbit
