// One call on a GameTable: it reads the job, chooses the method, and gives the result in any form.
#pragma once

#include "host/cells/table_figure.hpp"
#include "host/cells/view.hpp"
#include "host/games/subtraction/choice.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {

class TableCall {
 public:
  // Throws a Refusal for bad text, or for options that contradict each other.
  TableCall(const GameTable& job, Call& call);

  [[nodiscard]] const AnyGame& game() const { return game_; }
  [[nodiscard]] TableView& view() { return view_; }

  // Whether cells are Grundy values, and not 0 or 1.
  [[nodiscard]] bool shows_grundy() const { return job_.grundy && !value_; }

  // Call it once the destination is open. A job that is resumed goes on by the method that began
  // it, since neither method can use the state of the other.
  void follow_checkpoint();

  // Whether blocks are to be tried.
  [[nodiscard]] bool may_use_blocks() const;

  // These three go by blocks. Each returns none if the table is to be filled instead, and throws
  // Undecided if no fill could finish either. The stream refers to this object.
  std::optional<Totals> count_by_blocks();
  std::optional<CellStream> cells_by_blocks(const RunOptions& options);
  std::optional<std::pair<std::string, Report>> draw_by_blocks(
      const std::optional<TableFigure>& figure);

  // None unless the destination asks for a figure.
  [[nodiscard]] std::optional<TableFigure> figure_for(const Destination& destination) const;

  // Whether a picture has so many cells that blocks would not read them all.
  [[nodiscard]] bool is_too_large_to_read() const;

  [[nodiscard]] CellStream cells_by_fill(const TableOptions& options) const;
  [[nodiscard]] Totals count_by_fill(const TableOptions& options) const;

 private:
  enum class Method : u8 { kAuto, kBlocks, kFill };

  bool grow_blocks(BlockRequest request, const UseBlocks& use);
  bool grow_blocks_until(const Deadline& deadline, const BlockRequest& request,
                         const UseBlocks& use);
  [[nodiscard]] BlockRequest request(bool needs_cells, double reading_seconds) const;
  [[nodiscard]] CellStream marked(const CellStream& cells) const;
  [[nodiscard]] Totals totals(const mpz_class& ones, const mpz_class& sum, u64 max,
                              Report report) const;

  const GameTable& job_;
  Call& call_;
  AnyGame game_;
  TableView view_;
  std::optional<u64> value_;
  Method method_;
  Deadline deadline_;
  std::unique_ptr<blocks::Table> blocks_;
};

}  // namespace nimbit
