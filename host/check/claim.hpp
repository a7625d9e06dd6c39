// What a file is claimed to hold, and the comparison that a check of each form of file makes.
#pragma once

#include "host/check/oeis_entry.hpp"
#include "host/include/nimbit/check.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {

// The job of `check`, with its texts read.
struct Claim : Check {
  const File& opened;
  Call& call;
  std::string a_number{};    // that the job or else the file's name gives; may be empty
  std::size_t heaps = 0;     // of the game
  std::vector<u64> sizes{};  // of its table; if empty, the file has to show them
  LongPoint origin{};        // of its window; empty if the file begins at the table's origin
  u64 most_terms = kMaxU64;  // later terms of a sequence are not read

  // Computes what the file should hold for a box at `origin`. It is set exactly if there is a game.
  std::function<CellStream(const std::vector<u64>& sizes)> table{};

  [[nodiscard]] const std::string& name() const { return opened.name(); }  // in quotes

  // The position of a cell of that box, such as "3,5".
  [[nodiscard]] std::string name_of_cell(u64 cell, const std::vector<u64>& box) const;
};

// Gathers a verdict while the values of a file are compared with computed ones.
class Comparison {
 public:
  explicit Comparison(const Claim& claim) : claim_(claim) {}

  // Runs compare(), which calls the two functions below, and ends at the first difference unless
  // the claim asks for all. A BrokenBfile that it throws makes the file wrong. It also ends with
  // the claim's budget.
  Verdict run(const std::function<Report()>& compare);

  // `line` is 0 if the file has no lines.
  void add_term(std::string_view index, std::string_view found, std::string_view expected,
                u64 line);
  void add_cell(const std::vector<u64>& sizes, u64 cell, std::string found, u64 expected, u64 line);

  [[noreturn]] static void end_early();  // ends run() with the verdict as it is

  [[nodiscard]] std::string place(u64 line) const;

  Verdict verdict;
  std::string subject;                    // what terms are compared with, such as "A001122"
  u64 values = 0;                         // that the file has; 0 while that is not known
  const char* places = "from its start";  // of the values that a budget leaves time for

 protected:
  const Claim& claim_;

 private:
  void add(Difference difference, u64 line, const std::string& text);
};

// A grid or an array has no coordinates. If its first cells differ, this adds the likely cause.
void name_window_as_cause(Verdict& verdict, const Claim& claim);

// These three compare with the claim's game if it has one, else with a sequence of the catalogue.
// A list has one term on each line, or is an OEIS DATA line, with terms separated by commas.
Verdict check_bfile(const Claim& claim);
Verdict check_list(const Claim& claim);
Verdict check_entry(const Claim& claim, const OeisEntries& entries);

// Checks a table that nimbit or NumPy saved. Refuses a claim that names no game. All cells before
// the first that differs from the game's table are right, so that one is also the first that does
// not follow from its options.
Verdict check_npy(const Claim& claim);

// The claim has to name a game. `is_list` says that the file looks like a DATA line.
Verdict check_table_text(const Claim& claim, bool is_list);

// Finds out which form the file has. One that cannot be read, or that does not suit the
// claim, is a Refusal that names it.
Verdict check_any_form(const Claim& claim);

// The file that `table` writes with `value` has a 1 for each cell of one Grundy value. This throws
// a Refusal if a file that was found wrong is such a file, and right as that.
void refuse_if_marks(const Claim& claim, const decltype(Claim::table)& grundy_values);
[[noreturn]] void refuse_marks(const std::string& evidence, std::string_view value);

// A table of another kind differs within this many cells. A table that agrees for longer has a
// plain error.
inline constexpr u64 kEarlyCells = 1000;

}  // namespace nimbit
