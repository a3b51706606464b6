// Uncompressed frames, in one or more runs with other bytes between them.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "gaussline/io/reader.hpp"
#include "io/input_file.hpp"
#include "io/pcm/encoding.hpp"

namespace gaussline::io {

class PcmReader : public Reader {
 protected:
  static constexpr std::uint64_t kToTheEnd = std::numeric_limits<std::uint64_t>::max();

  PcmReader(InputFile file, const Encoding& encoding, std::uint64_t channels);

  /// Moves to the next run and returns its length in bytes, `kToTheEnd`, or 0 if there is none.
  virtual std::uint64_t next_run() = 0;

  [[nodiscard]] std::size_t frame_bytes() const { return encoding_.bytes * description_.channels.size(); }
  /// Names the channels I and Q, or I0, Q0, I1...
  void pair_channels();

  InputFile file_;

 private:
  std::size_t read_interleaved(float* samples, std::size_t frames) override;

  Encoding encoding_;
  std::vector<char> bytes_;
  std::uint64_t run_bytes_ = 0;
  std::uint64_t frames_read_ = 0;
  bool ended_ = false;
};

}  // namespace gaussline::io
