// One call on a GameTable: it reads the job into a request for the planner.
#pragma once

#include "host/cells/table_figure.hpp"
#include "host/games/any/planner.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {

class TableCall {
 public:
  // Throws a Refusal for bad text, or for options that contradict each other.
  TableCall(const GameTable& job, Call& call);

  [[nodiscard]] const AnyGame& game() const { return game_; }
  [[nodiscard]] TableView& view() { return request_.view; }
  [[nodiscard]] const TableView& view() const { return request_.view; }
  // Whether cells are Grundy values, and not 0 or 1.
  [[nodiscard]] bool shows_grundy() const { return job_.grundy && !request_.value; }

  // Call it once the destination is open, if there is one. A job that is resumed goes on by the
  // method that began it, since neither method can use the state of the other.
  [[nodiscard]] TableRequest request() const;

  [[nodiscard]] Totals totals() const;

  // Of a figure. `shown` is what it shows, such as "P-positions". The caption names the view.
  [[nodiscard]] std::string title_of(const std::string& shown) const;
  [[nodiscard]] std::string caption() const;

  // None unless the destination asks for a figure.
  [[nodiscard]] std::optional<TableFigure> figure_for(const Destination& destination) const;

 private:
  const GameTable& job_;
  Call& call_;
  AnyGame game_;
  TableRequest request_;
};

}  // namespace nimbit
