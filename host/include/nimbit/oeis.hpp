// The sequences of the OEIS that nimbit knows. A b-file is the OEIS's list of a sequence's terms,
// with a line "n a(n)" for each.
//
//   nimbit::Destination file({.output = "b001122.txt"});
//   nimbit::write(nimbit::Bfile{.sequence = "A001122", .upto = "1e6"}, file);
#pragma once

#include "destination.hpp"

namespace nimbit {

struct CatalogueEntry {
  std::string a_number;
  std::uint64_t offset;  // the index of the first term
  std::string description;
  std::string command{};  // prints its first terms, or with {n}, the term a(n)
};

NIMBIT_API std::vector<CatalogueEntry> list_sequences();

// Exactly one of `terms` and `upto` is given.
struct Bfile {
  std::string sequence;
  Option terms{};
  Option upto{};        // for a sequence that lists numbers: all up to this
  bool header = false;  // a comment that names the sequence, the range and the verification
};

NIMBIT_API Report write(const Bfile& job, Destination& destination, const Settings& settings = {});

}  // namespace nimbit
