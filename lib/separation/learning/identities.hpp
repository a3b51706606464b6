// Which source each output stands for. A source is known by its pattern, its column of the mixing matrix.
//
// Once an output has been separated, its pattern is remembered through any loss of lock or of rank, and every
// new matrix is put in the order and the signs that match. The memory follows a locked matrix from a little
// way behind, so the hops between a mishap and its detection never reach it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/matrix.hpp"
#include "ica/seating.hpp"
#include "ica/unmixing.hpp"
#include "state/state.hpp"

namespace gaussline {

class Identities {
 public:
  Identities(std::size_t outputs, std::size_t channels, bool complex);
  void reset() noexcept;

  /// Call now and then while the lock holds, with a flag for each output. One that is `held` is never given
  /// to another source.
  void remember(const Unmixing& present, std::span<const std::uint8_t> separated,
                std::span<const std::uint8_t> held) noexcept;
  /// If its source is lost, the output stands from now on for whatever it holds. I and Q go together.
  void release(std::size_t output) noexcept {
    if (lost(output)) std::fill_n(&sources_[output - output % parts_], parts_, Source{});
  }

  /// For `Unmixing::rearrange`: the moves that seat the outputs of `found`, which have unit power. Where no
  /// source is remembered, they take after `present`.
  const Matrix<double>& seat(const Unmixing& found, std::span<const float> powers,
                             const Unmixing& present) noexcept;
  /// Call while there is no lock, and as it returns. If just one source has moved by then, it is the same
  /// one.
  void look_for_sources(const Unmixing& present, std::span<const float> powers, bool locked) noexcept;
  /// The output no longer has its source's pattern.
  [[nodiscard]] bool lost(std::size_t output) const noexcept { return sources_[output].lost; }

  /// A state from before there were identities takes those of its matrix, if that is `locked`.
  void serialize(State& state, Archive* scratch, const Unmixing& present, bool locked);

 private:
  struct Source {
    bool known = false;
    bool lost = false;
    /// Its row of `pending_` is to be remembered if the lock still holds next time.
    bool pending = false;
  };

  void adopt(std::size_t output, std::span<const double> pattern) noexcept;
  /// Fills `theirs_` and `ours_` with rows of unit length, in which the channels count alike.
  void normalise(const Unmixing& found, std::span<const float> powers, const Unmixing& present) noexcept;

  std::size_t parts_;
  std::vector<Source> sources_;
  /// A row an output.
  Matrix<double> patterns_;
  Matrix<double> pending_;
  // Scratch.
  std::vector<double> scales_;
  Matrix<double> ours_;
  Matrix<double> theirs_;
  Matrix<double> likeness_;
  Seating seating_;
};

}  // namespace gaussline
