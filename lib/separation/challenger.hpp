// One attempt to find a better matrix than the tracker's: a search, then a trial of the two on newer frames.
#pragma once

#include <cstddef>
#include <cstdint>

#include "separation/known_sources.hpp"
#include "separation/plan.hpp"
#include "separation/rotation_search.hpp"
#include "separation/tracker.hpp"
#include "separation/trial.hpp"
#include "separation/unmixing.hpp"

namespace gaussline {

class Challenger {
 public:
  enum class Verdict { kPending, kBetter, kNoBetter };

  explicit Challenger(const Plan& plan);

  [[nodiscard]] bool busy() const noexcept { return phase_ != Phase::kIdle; }
  void stop() noexcept { phase_ = Phase::kIdle; }

  /// Searches the newest `hops`. The result has to win by `margin` nats; with minus infinity it just wins.
  void start(const LearningWindow& window, std::size_t hops, double margin) noexcept;

  [[nodiscard]] bool algebra_next() const noexcept {
    return phase_ == Phase::kOpening || (phase_ == Phase::kSearching && search_.algebra_next());
  }
  /// Does one slice. `outputs` is scratch for a hop.
  Verdict advance(const LearningWindow& window, const InputScreen& screen, const Unmixing& present,
                  const Tracker& tracker, Matrix<float>& outputs) noexcept;

  [[nodiscard]] RotationSearch& search() noexcept { return search_; }

  void serialize(Archive& archive);

 private:
  enum class Phase { kIdle, kSearching, kOpening, kTrying };

  Verdict open(const LearningWindow& window, const Unmixing& present, const Tracker& tracker) noexcept;

  /// Whether a present output was near its usual power in the searched stretch.
  [[nodiscard]] bool sounds(std::size_t output, const Tracker& tracker) const noexcept;
  bool keeps_sounding_outputs(const Unmixing& present, const Tracker& tracker) noexcept;

  [[nodiscard]] Verdict open_by_rank(const Unmixing& present, const Tracker& tracker) noexcept;
  Verdict judge() noexcept;

  KnownSources known_;
  Phase phase_ = Phase::kIdle;
  double margin_ = 0;
  RotationSearch search_;
  Trial incumbent_;
  Trial candidate_;
  std::uint64_t trial_hop_ = 0;
  std::size_t slices_left_ = 0;
};

}  // namespace gaussline
