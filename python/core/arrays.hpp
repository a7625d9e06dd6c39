// Gathers results in memory that NumPy then takes over, without a copy.
#pragma once

#include "python/core/run.hpp"

namespace nimbit::python {

// Bytes that grow at their end, by remapping their pages.
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer();

  // Both throw an Error if the memory is not there.
  void reserve(double bytes);
  char* append(std::size_t bytes);  // returns the new bytes, which are 0

  [[nodiscard]] std::size_t size() const { return size_; }

  void append(std::string_view bytes) { bytes.copy(append(bytes.size()), bytes.size()); }

  // Makes an array of uint8 that owns the buffer.
  static Maker array_of(std::shared_ptr<Buffer> buffer);

 private:
  char* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

// Batches of rows, as records of one 64-bit word for each column.
class Records {
 public:
  explicit Records(double expected_rows = 0) : expected_rows_(expected_rows) {}

  void add(Batch&& batch);

  // Makes (bytes, columns, labels). A column is its name, its type, and for a wide one the bytes of
  // its high words, which may lack zeros at their end.
  [[nodiscard]] Maker maker() const;

 private:
  struct Column {
    std::string name;
    ColumnType type;
    std::shared_ptr<Buffer> high = std::make_shared<Buffer>();
  };

  double expected_rows_;
  std::size_t rows_ = 0;
  std::shared_ptr<Buffer> words_ = std::make_shared<Buffer>();
  std::vector<Column> columns_;
  std::vector<std::string> labels_;
};

// The bytes of a whole npy file, from its header; 0 if `start` is no such header.
double npy_bytes(std::string_view start);

}  // namespace nimbit::python
