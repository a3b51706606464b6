// Eq. 4 on a stream: a ring of frames, the layer in use, and the next one, fitted a slice at a time.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "density/batch.hpp"
#include "density/layer_fit.hpp"
#include "state/state.hpp"

namespace gaussline::joint {

/// Of the scratch that holds a refit under way, and its schedule.
inline constexpr std::int32_t kRefitRevision = 1;

class Learner {
 public:
  /// About 50 microseconds.
  static constexpr std::size_t kSliceWork = 12000;

  Learner(std::size_t channels, std::size_t capacity)
      : frames_(channels, capacity), layer_(channels), next_(channels), fit_(channels) {}

  void reset() noexcept {
    frames_.clear();
    head_ = size_ = 0;
    ready_ = false;
    for (CellMap& map : layer_.maps) set_absent(map);
    fit_.stop();
  }

  [[nodiscard]] bool has_a_sample(Rows<const float> x, std::size_t t) const noexcept {
    return joint::has_a_sample({x.data, t + 1, frames_.rows(), 1, x.stride}, t);
  }

  /// Keeps a frame in place of the oldest, and returns that place.
  std::size_t keep(Rows<const float> x, std::size_t t) noexcept {
    const std::size_t place = head_;
    for (std::size_t c = 0; c < frames_.rows(); ++c) frames_[c][place] = x[c][t];
    head_ = place + 1 == capacity() ? 0 : place + 1;
    size_ = std::max(size_, place + 1);
    return place;
  }

  [[nodiscard]] const Matrix<float>& frames() const noexcept { return frames_; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  /// The place of the frame that was kept `age` frames before the newest.
  [[nodiscard]] std::size_t place_of(std::size_t age) const noexcept {
    return (age < head_ ? head_ : head_ + capacity()) - 1 - age;
  }
  [[nodiscard]] std::size_t capacity() const noexcept { return frames_.columns(); }

  /// From here on, frames take places from the first, so that `forget_marked` can drop all that came before.
  void mark() noexcept { head_ = 0; }
  void forget_marked() noexcept { size_ = head_ > 0 ? head_ : size_; }

  void start_refit() noexcept { fit_.start(size_); }
  void abandon_refit() noexcept { fit_.stop(); }
  [[nodiscard]] bool refitting() const noexcept { return fit_.running(); }
  /// True if that finished a refit.
  bool advance(const LayerOptions& options, std::size_t budget) noexcept {
    if (!refitting() || !fit_.advance(frames_, options, next_, budget)) return false;
    std::swap(layer_, next_);
    ready_ = true;
    return true;
  }

  /// Takes a layer that was fitted elsewhere.
  void adopt(Layer layer) noexcept {
    layer_ = std::move(layer);
    ready_ = true;
  }

  [[nodiscard]] bool ready() const noexcept { return ready_; }
  [[nodiscard]] const Layer& layer() const noexcept { return layer_; }

  void serialize(State& state, Archive* scratch) {
    Archive& window = state["window"];
    window.within(size_, 0, capacity());
    window.within(head_, 0, std::min(size_, capacity() - 1));
    window(frames_);
    state["model"](ready_);
    if (ready_) state["model"](layer_);
    if (scratch == nullptr) return;
    fit_.serialize(*scratch, size_);
    for (std::size_t c = 0; c < fit_.maps_done(); ++c) (*scratch)(next_.maps[c]);
  }

 private:
  Matrix<float> frames_;
  std::size_t head_ = 0;
  std::size_t size_ = 0;
  bool ready_ = false;
  Layer layer_;
  Layer next_;
  LayerFit fit_;
};

}  // namespace gaussline::joint
