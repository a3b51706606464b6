// One attempt to find a better matrix than the tracker's: a search on a recent stretch, then a trial of the
// two. It all comes in slices of about one hop's work.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ica/rotation_search.hpp"
#include "ica/unmixing.hpp"
#include "separation/learning/identities.hpp"
#include "separation/learning/known_sources.hpp"
#include "separation/learning/trial.hpp"
#include "separation/learning_window.hpp"
#include "separation/plan.hpp"

namespace gaussline {

class Challenger {
 public:
  using Outcome = Trial::Outcome;

  /// What is being challenged.
  struct Incumbent {
    const Unmixing& unmixing;
    const SourceModel& model;
    Identities& identities;
    /// 0 if there is no matrix yet.
    std::size_t rank;
    float persistence_hops;
  };

  explicit Challenger(const Plan& plan);

  [[nodiscard]] bool busy() const noexcept { return phase_ != Phase::kIdle; }
  void stop() noexcept { phase_ = Phase::kIdle; }

  /// Searches the newest `hops`. A `locked` matrix rests on far more frames than those, so it is then tried
  /// only on later ones, to which the search cannot have been fitted.
  void start(const LearningWindow& window, std::size_t hops, bool locked) noexcept;

  /// What the next slice costs, in hops' work; or 0 if there is none until another hop has come.
  [[nodiscard]] float next_effort(const LearningWindow& window) const noexcept;
  /// `outputs` is scratch for a hop.
  Outcome advance(const LearningWindow& window, const InputScreen& screen, const Incumbent& incumbent,
                  Matrix<float>& outputs) noexcept;

  [[nodiscard]] std::uint64_t first_hop() const noexcept { return first_hop_; }
  [[nodiscard]] std::size_t hops() const noexcept { return hops_; }
  [[nodiscard]] RotationSearch& search() noexcept { return search_; }
  /// Its outputs have unit power, and are in their sources' places.
  [[nodiscard]] const Unmixing& candidate() const noexcept { return candidate_; }

  void serialize(Archive& archive);

 private:
  enum class Phase { kIdle, kSearching, kSeating, kRecognising, kOpening, kRehearsing, kJudging };

  [[nodiscard]] std::uint64_t end_hop() const noexcept { return first_hop_ + hops_; }
  void go_to(Phase phase, std::uint64_t next_hop) noexcept;
  void search_slice(const LearningWindow& window, const InputScreen& screen,
                    const Unmixing& present) noexcept;
  void recognise(const LearningWindow& window, Matrix<float>& outputs) noexcept;
  Outcome open(const Incumbent& incumbent) noexcept;

  float algebra_effort_;
  Phase phase_ = Phase::kIdle;
  bool locked_ = false;
  std::uint64_t first_hop_ = 0;
  std::size_t hops_ = 1;
  std::uint64_t next_hop_ = 0;
  RotationSearch search_;
  Unmixing candidate_;
  KnownSources known_;
  Trial trial_;
};

}  // namespace gaussline
