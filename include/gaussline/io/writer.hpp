// Writes a recording a block at a time.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/io/description.hpp"

namespace gaussline::io {

/// The file appears at `commit`. Without it, nothing is left and an earlier file of that name is kept.
class Writer {
 public:
  explicit Writer(std::size_t channels) : channels_(channels) {}
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  virtual ~Writer() = default;

  /// Fastest if `in` is interleaved. A description with text columns needs the extras of the same frames.
  void write(InputView in, const Extras& extras = {});
  /// A table keeps all their digits, and other formats get floats.
  void write(DoubleInputView in, const Extras& extras = {});
  virtual void commit() = 0;
  /// Whether it spells out each sample, which takes far longer than copying it.
  [[nodiscard]] virtual bool writes_text() const noexcept { return false; }

  /// What the format could not hold as given. Complete after `commit`.
  [[nodiscard]] const std::vector<std::string>& warnings() const noexcept { return warnings_; }

 protected:
  virtual void write_interleaved(const float* samples, std::size_t frames, const Extras& extras) = 0;
  virtual void write_doubles(DoubleInputView in, const Extras& extras);

  std::size_t channels_;
  std::vector<std::string> warnings_;

 private:
  void require_channels(std::size_t channels) const;
  template <class Sample>
  void write_by_copy(FrameView<const Sample> in, const Extras& extras);

  std::vector<float> scratch_;
};

/// `format` is wav, csv, tsv, edf, bdf, f32, cf32, cs16 or cu8. If empty, the path's extension decides; a
/// pipe or device gets CSV from a table and otherwise WAV.
///
/// Pass the reader's description, with its channels edited or chosen as need be, to carry over everything
/// else; `with_channels` and `resampled` describe outputs that are further from the input.
[[nodiscard]] std::unique_ptr<Writer> open_writer(const std::string& path, const Description& description,
                                                  const std::string& format = {});

}  // namespace gaussline::io
