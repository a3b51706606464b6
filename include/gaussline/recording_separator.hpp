// Separates or cleans a whole recording with hindsight: learn from all of it, then apply what was learned.
//
// On a steady mixture that is the separator's last matrix, frozen. Where the mixture jumps or drifts, or a
// channel dies, each stretch gets the matrix that fits it, with its outputs numbered as the last one's are.
// A recording with fewer frames than its matrix has weights is fitted whole, as a table is by Ica.
// It is for work offline: it allocates as it learns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/separator.hpp"

namespace gaussline {

class RecordingSeparator {
 public:
  /// The separator must outlive this, and says all that there is to say of the last stretch. In a model
  /// other than kLinear, that stretch's matrix is used throughout.
  explicit RecordingSeparator(Separator& separator);
  RecordingSeparator(RecordingSeparator&& other) noexcept;
  RecordingSeparator& operator=(RecordingSeparator&& other) noexcept;
  ~RecordingSeparator();

  /// As Separator::remove. Where stretches have matrices of their own, it goes by number, `lost` or not.
  void remove(std::span<const std::size_t> outputs);

  /// Takes the recording's next frames. It may go through the recording several times. False, with nothing
  /// done, for the wrong number of channels.
  bool learn(InputView in);
  bool learn(DoubleInputView in);
  /// Freezes the separator after this many whole passes, and makes `apply` start from the first frame.
  void finish(std::size_t passes = 1);
  /// Gives the output for the recording's next frames, as Separator::process does.
  bool apply(InputView in, OutputView out) noexcept;
  bool apply(DoubleInputView in, DoubleOutputView out) noexcept;

  /// After `finish`: whether the separator's last matrix serves for the whole recording.
  [[nodiscard]] bool steady() const noexcept;
  /// After `finish`: the frames at which the mixture jumps. Sources that are alike in shape, and whose places
  /// moved far, may change numbers there.
  [[nodiscard]] std::vector<std::uint64_t> jumps() const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gaussline
