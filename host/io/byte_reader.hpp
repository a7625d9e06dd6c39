// Reads the bytes of a file in order, and unpacks them if the file is gzipped.
#pragma once

#include <memory>
#include <string>

struct gzFile_s;  // NOLINT(readability-identifier-naming): the name is zlib's

namespace nimbit {

// A file that cannot be read, or whose packed data is damaged, is a Refusal.
class ByteReader {
 public:
  // `name` is the file's name in messages, with its quotes.
  ByteReader(const std::string& path, std::string name);

  // Reads from the descriptor's current offset, and does not close the descriptor.
  ByteReader(int descriptor, std::string name);

  std::string next();  // the next piece of the file; empty at the end

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace nimbit
