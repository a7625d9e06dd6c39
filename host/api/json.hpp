// Writes a JSON object that begins with a list too long to keep in memory.
#pragma once

#include "host/api/channel.hpp"

namespace nimbit {

// Nothing is written before the first element, so a job that is refused prints nothing.
class JsonList final : public Output {
 public:
  JsonList(Destination& destination, std::string key)
      : destination_(destination), key_(std::move(key)) {}

  void require_space(double bytes) const override;
  void write(std::string_view elements) override;  // with their commas
  void add(const std::string& element) { write(begun_ ? ',' + element : element); }

  // The members of the object `rest` follow the list.
  void end(std::string_view rest, const Report& report);

 private:
  Destination& destination_;
  std::string key_;
  bool begun_ = false;
};

}  // namespace nimbit
