#include "host/games/census/census_writer.hpp"

#include "kernels/census/move_sets.hpp"

namespace nimbit {
namespace {

// Neighbouring sets differ only in their least moves, so the text of the others is made once.
class RowWriter {
 public:
  RowWriter(const CensusJob& job, bool csv) : sets_(job.moves, job.ranks.last()), csv_(csv) {
    for (u32 mask = 0; mask < low_texts_.size(); ++mask) {
      for (u32 move = 1; move <= kLowMoves; ++move) {
        if ((mask >> (move - 1) & 1) != 0) low_texts_[mask] += fmt::format("{},", move);
      }
    }
  }

  // A lower bound on the average length of a row.
  [[nodiscard]] double least_row_bytes() const {
    const Ranking ranking = sets_.ranking();
    return 4 + (ranking.moves != 0 ? 2 * ranking.moves : ranking.largest);
  }

  void write(u64 first, std::span<const Cycle> rows, Text& text) const {
    const bool by_mask = sets_.ranking().moves == 0;
    for (u64 done = 0; done < rows.size();) {
      const Run run = by_mask ? run_of_masks(first + done) : run_of_least_moves(first + done);
      const u64 count = std::min(run.end - run.low, rows.size() - done);
      char* out = text.room(count * (run.rest.size() + 4 * kNumberWidth));
      for (u64 i = 0; i < count; ++i, ++done) {
        if (csv_) *out++ = '"';
        out = by_mask ? std::ranges::copy(low_texts_[run.low + i], out).out
                      : put(out, run.low + i, ',');
        out = std::ranges::copy(run.rest, out).out - 1;
        if (csv_) *out++ = '"';
        const char separator = csv_ ? ',' : ' ';
        *out++ = separator;
        out = put(out, u64{rows[done].period}, separator);
        out = put(out, u64{rows[done].preperiod}, '\n');
      }
      text.commit(out);
    }
  }

 private:
  static constexpr u32 kLowMoves = 8;

  // Consecutive sets that share the moves in `rest`. Their least move or low mask runs to end - 1.
  struct Run {
    u64 low;
    u64 end;
    std::string rest;  // a comma follows each move
  };

  [[nodiscard]] Run run_of_masks(u64 mask) const {
    const u64 low = mask & low_bits(kLowMoves);
    return {low, low_texts_.size(), mask != low ? sets_.name(mask - low) + ',' : ""};
  }

  [[nodiscard]] Run run_of_least_moves(u64 rank) const {
    const std::vector<u32> moves = sets_.set(rank);
    Run run{moves[0], moves.size() > 1 ? moves[1] : kMaxU64, ""};
    for (std::size_t i = 1; i < moves.size(); ++i) run.rest += std::to_string(moves[i]) + ',';
    return run;
  }

  MoveSets sets_;
  bool csv_;
  std::array<std::string, 1 << kLowMoves> low_texts_;
};

}  // namespace

void check_census_format(Format format) {
  if (format == Format::kRows || format == Format::kCsv) return;
  if (format == Format::kJson) throw Refusal("a census's JSON is its summary", "add `summary`");
  throw Refusal(fmt::format("a census cannot be written as {}", name_of(format)),
                "use rows or csv");
}

Report write_census(const CensusJob& job, const CensusOptions& options, Format format, bool records,
                    Output& output) {
  check_census_format(format);
  const bool csv = format == Format::kCsv;
  const RowWriter writer(job, csv);
  if (!records) {
    output.require_space(writer.least_row_bytes() * static_cast<double>(job.ranks.count));
  }
  const CensusSink sink{std::bind_front(&RowWriter::write, &writer), output, records,
                        csv ? kCensusCsvHeader : ""};
  return run_census(job, options, &sink).report;
}

}  // namespace nimbit
