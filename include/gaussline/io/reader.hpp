// Reads a recording a block at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/io/description.hpp"

namespace gaussline::io {

struct ReadOptions {
  /// An extension without its dot: wav, flac, csv, edf, bdf, sigmf, f32, cf32, cs16, cu8 and so on. If empty,
  /// the path's extension decides and, failing that, the first bytes.
  std::string format{};
  /// Takes the place of the file's own rate.
  std::optional<double> rate_hz{};
  /// Raw formats only: the values in a frame, I and Q counted apart. 0 means one real or complex signal.
  std::size_t input_channels = 0;
  /// Tables only: the name of a column that is text whatever it holds, such as one of labels.
  std::string text_column{};
};

class Reader {
 public:
  Reader() = default;
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  virtual ~Reader() = default;

  /// Reads every channel into `out`, fastest if it is interleaved, and returns the frames read: 0 at the end,
  /// and perhaps fewer than fit before it. A missing sample is NaN. A signal whose handler lacks SA_RESTART
  /// ends a wait on a pipe, and the input with it.
  std::size_t read(OutputView out);
  /// The same, with all the digits of a table. Other formats give their floats.
  std::size_t read(DoubleOutputView out);
  /// Whether doubles get more from it than floats do.
  [[nodiscard]] virtual bool reads_text() const noexcept { return false; }

  [[nodiscard]] const Description& description() const noexcept { return description_; }
  /// What came with the last `read`, the one that returned 0 included.
  [[nodiscard]] const Extras& extras() const noexcept { return extras_; }
  /// What the user should be told, such as that the file was cut short. Complete once `read` returns 0.
  [[nodiscard]] const std::vector<std::string>& warnings() const noexcept { return warnings_; }

 protected:
  virtual std::size_t read_interleaved(float* samples, std::size_t frames) = 0;
  virtual std::size_t read_doubles(DoubleOutputView out);

  Description description_;
  Extras extras_;
  std::vector<std::string> warnings_;

 private:
  friend std::unique_ptr<Reader> open_reader(const std::string& path, const ReadOptions& options);

  void start_read(std::size_t frames, std::size_t channels);
  template <class Sample>
  std::size_t read_by_copy(FrameView<Sample> out);

  std::vector<float> scratch_;
};

[[nodiscard]] std::unique_ptr<Reader> open_reader(const std::string& path, const ReadOptions& options = {});

}  // namespace gaussline::io
