// Looks at a learning separator now and then, and keeps its best matrix for each stretch of the stream. A
// stretch ends at a relock, or when the matrix no longer rests on most of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "gaussline/separator.hpp"
#include "separation/removal/mixture.hpp"

namespace gaussline {

struct Stretch {
  /// How it begins.
  struct Start {
    std::uint64_t frame = 0;
    /// When it was first seen. The matrix fades in until then, unless the mixture `jumped`.
    std::uint64_t seen = 0;
    bool jumped = false;
  };

  /// Takes over the frames of the stretches before it, from one that began like this.
  void extend_back(const Start& earlier) noexcept {
    start = {earlier.frame, start.jumped ? start.seen : earlier.seen, start.jumped || earlier.jumped};
  }

  Start start;
  /// When the matrix was taken.
  std::uint64_t taken;
  Mixture mixture;
  SeparatorStatus status;
};

class StretchLog {
 public:
  /// A look is due whenever the stream's frames are a multiple of this.
  [[nodiscard]] std::uint64_t interval() const noexcept { return interval_; }

  /// The `last` look is kept even if the matrix is not locked.
  void look(Separator& separator, std::uint64_t now, bool last);

  [[nodiscard]] const std::vector<Stretch>& stretches() const noexcept { return stretches_; }

 private:
  void begin(Stretch next);
  void thin();

  std::uint64_t interval_ = 2048;
  std::vector<Stretch> stretches_;
  /// The newest stretch as it was one look earlier, before any change that ends it could have spoiled it.
  std::optional<Stretch> previous_;
};

}  // namespace gaussline
