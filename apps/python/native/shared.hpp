// Stages and filters that Python's threads take turns at.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "arrays.hpp"
#include "base/require.hpp"
#include "gaussline/stage.hpp"

namespace gaussline::python {

/// `job` must not touch Python. The lock is never awaited with the GIL held.
auto in_turn(std::mutex& mutex, auto job) {
  const nb::gil_scoped_release released;
  const std::scoped_lock lock(mutex);
  return job();
}

/// A filter by itself, or the one in front of a stage, so that `stage.filter.reset()` does what it says.
class SharedFilter {
 public:
  explicit SharedFilter(Filter filter) : config(filter.config()), own_(std::move(filter)) {}
  /// The stage and its lock must outlive any use of this.
  SharedFilter(Stage& host, std::mutex& mutex)
      : config(host.filter()->config()), host_(&host), mutex_(&mutex) {}

  auto use(auto job) {
    return in_turn(*mutex_, [&] { return job(own_ ? *own_ : *host_->filter()); });
  }

  /// Call it with the stage's lock held, before the stage gives its filter up.
  void detach() { own_ = *host_->filter(); }

  const FilterConfig config;

 private:
  std::optional<Filter> own_;
  Stage* host_ = nullptr;
  std::mutex own_mutex_;
  std::mutex* mutex_ = &own_mutex_;
};

class SharedStage {
 public:
  auto use(auto job) {
    return in_turn(mutex_, [&] { return job(*stage_); });
  }

  /// For what does not change, or may be read at any time.
  [[nodiscard]] const Stage& unlocked() const noexcept { return *stage_; }
  [[nodiscard]] std::size_t output_channels() const noexcept { return outputs_; }
  [[nodiscard]] bool complex() const noexcept { return complex_; }

  /// Runs `job(stage, in, out)` on the arrays' samples, for a job that gives what `process` does.
  Array run(nb::handle x, const std::optional<Array>& out, auto job) {
    return transform(x, inputs_, out, outputs_, complex_, [&](const Samples& in, const Samples& to) {
      use([&](Stage& stage) {
        if (to.channels != stage.output_channels())
          throw std::runtime_error("another thread changed the number of outputs");
        job(stage, in, to);
      });
    });
  }

  /// Runs `job(samples)` in turn.
  void read(nb::handle x, auto job) {
    const Buffer buffer = Buffer::to_read(x);
    const Samples in = buffer.samples("x", inputs_, complex_);
    change([&](Stage& /*stage*/) { job(in); });
  }

  /// As `use`, for a job that may change the number of outputs.
  void change(auto job) {
    use([&](Stage& stage) {
      job(stage);
      outputs_ = stage.output_channels();
    });
  }

  /// Null if there is none.
  std::shared_ptr<SharedFilter> filter() {
    return use([&](Stage& stage) {
      if (!lent_ && stage.filter() != nullptr) lent_ = std::make_shared<SharedFilter>(stage, mutex_);
      return lent_;
    });
  }

  void set_filter(std::optional<Filter> filter) {
    use([&](Stage& stage) {
      // A refusal must leave the lent filter attached.
      require(!filter || filter->config().channels == inputs_, "the filter must have the stage's channels");
      if (const auto lent = std::exchange(lent_, nullptr)) lent->detach();
      stage.set_filter(std::move(filter));
    });
  }

 protected:
  SharedStage(bool complex, std::unique_ptr<Stage> stage)
      : stage_(std::move(stage)),
        inputs_(stage_->input_channels()),
        outputs_(stage_->output_channels()),
        complex_(complex) {}

  [[nodiscard]] Stage& stage() const noexcept { return *stage_; }

 private:
  std::unique_ptr<Stage> stage_;
  std::size_t inputs_;
  std::atomic<std::size_t> outputs_;
  bool complex_;
  std::mutex mutex_;
  std::shared_ptr<SharedFilter> lent_;
};

template <class Made>
class Shared : public SharedStage {
 public:
  using Config = std::remove_cvref_t<decltype(std::declval<Made>().config())>;

  explicit Shared(Made made)
      : SharedStage{is_complex(made.config()), std::make_unique<Made>(std::move(made))} {}
  explicit Shared(const Config& settings) : Shared(Made(settings)) {}

  /// Use it in turn, but for the methods that any thread may call at any time.
  [[nodiscard]] Made& own() const noexcept { return static_cast<Made&>(stage()); }

  auto ask(auto job) {
    return use([&](Stage& /*stage*/) { return job(own()); });
  }

  /// Runs `job(stage, in, out)` on views of arrays of this width.
  Array map(nb::handle x, const std::optional<Array>& out, std::size_t width, auto job) {
    return transform(x, width, out, width, false, [&](const Samples& in, const Samples& to) {
      ask([&](Made& made) { map_views(in, to, [&](auto from, auto mapped) { job(made, from, mapped); }); });
    });
  }

  /// As at construction. A classifier may have gained labels since.
  const Config config = own().config();

 private:
  static bool is_complex(const Config& settings) noexcept {
    if constexpr (requires { settings.complex; }) return settings.complex;
    return false;
  }
};

}  // namespace gaussline::python
