// One attempt to find a better matrix than the tracker's: a search, then a trial of the two on newer frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ica/unmixing.hpp"
#include "separation/plan.hpp"
#include "separation/search/known_sources.hpp"
#include "separation/search/rotation_search.hpp"
#include "separation/search/trial.hpp"

namespace gaussline {

class Challenger {
 public:
  /// A sharper matrix is better, but so near a locked one that the mixture has not changed.
  enum class Verdict { kPending, kBetter, kSharper, kNoBetter };

  explicit Challenger(const Plan& plan);

  [[nodiscard]] bool busy() const noexcept { return phase_ != Phase::kIdle; }
  void stop() noexcept { phase_ = Phase::kIdle; }

  /// Searches the newest `hops`. The result has to win by `margin` nats; with minus infinity it just wins.
  void start(const LearningWindow& window, std::size_t hops, double margin, bool locked) noexcept;

  [[nodiscard]] bool algebra_next() const noexcept {
    return phase_ == Phase::kOpening || (phase_ == Phase::kSearching && search_.algebra_next());
  }
  /// Does one slice. `powers` are the present outputs' usual ones, and `outputs` is scratch for a hop.
  Verdict advance(const LearningWindow& window, const InputScreen& screen, const Unmixing& present,
                  std::span<const float> powers, Matrix<float>& outputs) noexcept;

  [[nodiscard]] RotationSearch& search() noexcept { return search_; }

  void serialize(Archive& archive);

 private:
  enum class Phase { kIdle, kSearching, kOpening, kTrying };

  Verdict open(const LearningWindow& window, const Unmixing& present, std::span<const float> powers) noexcept;

  /// Whether a present output was near its usual power in the searched stretch.
  [[nodiscard]] bool sounds(std::size_t output, std::span<const float> powers) const noexcept;
  /// The least squared correlation of a sounding output with the one that would take its place.
  double least_kept(const Unmixing& present, std::span<const float> powers) noexcept;
  /// While a source is weak, the sensors' noise shows in its output, and a matrix that untangles the noise
  /// would win. A new mixture shows far more: the outputs then share much of their usual power.
  bool shares_only_noise(const Unmixing& present, std::span<const float> powers) noexcept;

  [[nodiscard]] Verdict open_by_rank(const Unmixing& present, std::span<const float> powers) noexcept;
  Verdict judge() noexcept;

  bool sound_;
  KnownSources known_;
  Phase phase_ = Phase::kIdle;
  double margin_ = 0;
  /// The present matrix was locked at the start, and the search came out near it.
  bool defending_ = false;
  bool near_ = false;
  RotationSearch search_;
  Trial incumbent_;
  Trial candidate_;
  std::uint64_t trial_hop_ = 0;
  std::size_t slices_left_ = 0;
};

}  // namespace gaussline
