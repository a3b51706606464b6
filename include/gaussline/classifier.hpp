// The maximum a posteriori classifier (Erdogmus, Jenssen, Rao and Principe 2006, section 3.1): a density for
// each class, and
//
//   P(class k | x) = prior_k f_k(x) / sum of prior_j f_j(x).
//
// Cost: a density's for each class. The product kernel costs O(channels) for each frame that a class holds.
//
// Departures from the paper: those of density.hpp, and every class has tails as wide as the classes are on
// the whole.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gaussline/density.hpp"
#include "gaussline/frames.hpp"
#include "gaussline/gaussianizer.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

inline constexpr std::size_t kMaxClasses = 256;
/// The limit on classes x channels.
inline constexpr std::size_t kMaxClassChannels = 8192;
/// A class takes part once it has this many frames.
inline constexpr std::size_t kMinClassFrames = 4;

enum class ClassDensity {
  /// Eq. 4, as in density.hpp.
  kGaussianized,
  /// The product-kernel Parzen estimate of eq. 7, on up to 4096 frames a class.
  kProductKernel,
};

struct ClassifierConfig {
  std::size_t channels = 1;
  /// A name for each class, such as "idle" or "3". More can be added later.
  std::vector<std::string> labels{};
  /// A weight for each label. If empty, the priors are the classes' shares of the frames learned.
  std::vector<double> priors{};
  ClassDensity density = ClassDensity::kGaussianized;
  /// kPaper leaves out the shrinking, and takes every kernel size from eq. 10, a channel at a time.
  Estimator estimator = Estimator::kRobust;
  /// How many of its latest frames `learn` keeps for each class.
  std::size_t window_frames = 4096;
  /// As in DensityConfig: with either, the classifier learns only in `fit`, and is always frozen.
  std::size_t layers = 0;
  std::size_t components = 0;
  /// None, or one for each channel. They are saved with the stage, for `find_channels`.
  std::vector<std::string> channel_names{};
};

struct ClassStatus {
  /// The frames learned from.
  std::uint64_t frames = 0;
  /// 0 until the class takes part.
  double prior = 0;
};

struct ClassifierStatus {
  /// Of the frames given to `process`.
  StreamCounts counts;
  bool frozen = false;
  /// Two or more classes take part.
  bool ready = false;
  std::vector<ClassStatus> classes;
};

/// A stage: see stage.hpp. `process` never learns, since it has no labels. A frame with missing samples is
/// judged on the rest.
///
/// `process` gives a posterior for each class, in the order of the labels. Until a class takes part they are
/// equal. `reset` keeps the labels, and `freeze` first brings every class up to date with the frames that it
/// has been given.
class Classifier : public Stage {
 public:
  explicit Classifier(const ClassifierConfig& config);

  [[nodiscard]] const ClassifierStatus& status() noexcept;
  [[nodiscard]] static Classifier load(std::span<const std::byte> state);
  [[nodiscard]] const ClassifierConfig& config() const noexcept;

  /// The class with this label, which is added if it is new. Only then does it allocate, or throw
  /// std::invalid_argument: past a limit, or if the priors were given.
  std::size_t class_of(std::string_view label);

  /// Learns that these frames are of one class, as they come and without allocating. False, and nothing
  /// learned, for a wrong shape or class, or while frozen.
  bool learn(InputView frames, std::size_t class_index) noexcept;
  /// The first frames that it learns settle the offsets.
  bool learn(DoubleInputView frames, std::size_t class_index) noexcept;

  /// Resets, learns from these frames all at once, and freezes. `classes` has an index for each frame. It
  /// allocates, and throws std::invalid_argument for a wrong shape or index, or unless two classes have
  /// kMinClassFrames each.
  void fit(InputView frames, std::span<const std::size_t> classes);
  void fit(DoubleInputView frames, std::span<const std::size_t> classes);

 private:
  struct Impl;
  /// The base owns it.
  Impl* impl_;
};

}  // namespace gaussline
