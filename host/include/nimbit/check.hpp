// Checks anyone's file of terms, table or certificate: finds out what form it is in, and compares
// every value in it with nimbit's own.
//
//   nimbit::check({.file = "b137605.txt"}).kind == nimbit::Verdict::Kind::kRight
#pragma once

#include "table.hpp"

namespace nimbit {

struct Check {
  std::string file;            // "-" for standard input
  Option as{};                 // the A-number, if the file's name and comments do not say
  std::optional<Game> game{};  // whose table it is, instead of a sequence
  bool grundy = false;         // the game's table holds Grundy values
  Option size{};               // of the game's table, if the file does not show it
  bool packed = false;         // it is an npy file with eight outcomes to a byte
  bool form_only = false;      // checks only that it has the form of a b-file
  bool all = false;            // goes on past the first difference
  bool partial = false;        // the file may start late
  Option window{};             // the part of the game's table that the file has, as in GameTable
  Option value{};              // the file marks the cells with this Grundy value

  // Checks for only this many seconds: stretches at random places, if the terms allow that.
  Option budget{};
};

struct Difference {
  std::string at;  // an index, or a position such as "3,5"
  std::string found;
  std::string expected;
  std::optional<std::uint64_t> line{};
  std::string text{};  // all of this, as one line
};

struct Verdict {
  enum class Kind : std::uint8_t { kRight, kWrong, kUndecided };

  Kind kind = Kind::kRight;
  std::string text{};         // one line
  std::uint64_t checked = 0;  // values that agree
  std::vector<Difference> differences{};
  std::string sequence{};  // that the file was compared with
  bool lists_all = false;  // Check::all was set
  Report report{};

  // Of the file, that was compared before the budget ran out. None if it did not run out.
  std::optional<double> share{};
};

// A wrong file is a verdict. One that cannot be read as the job describes it is an Error.
NIMBIT_API Verdict check(const Check& job, const Settings& settings = {});
NIMBIT_API std::string to_json(const Verdict& verdict);

}  // namespace nimbit
