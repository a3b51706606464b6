// High-pass, low-pass and notch filters, by themselves or in front of a stage.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "gaussline/frames.hpp"
#include "gaussline/state_error.hpp"

namespace gaussline {

class Archive;

inline constexpr std::size_t kMaxFilterOrder = 16;
inline constexpr std::size_t kMaxNotches = 64;

struct FilterConfig {
  std::size_t channels = 1;
  double rate_hz = 48'000;
  /// The half-power points of Butterworth filters. 0 leaves one out.
  double highpass_hz = 0;
  double lowpass_hz = 0;
  /// Of each Butterworth filter. Even.
  std::size_t order = 4;
  std::vector<double> notches_hz = {};
  /// A notch's frequency over its half-power width.
  double notch_q = 30;

  bool operator==(const FilterConfig&) const = default;
};

/// Causal high-pass, low-pass and notch filters in series. With w = tan(pi f / rate) / tan(pi f0 / rate),
/// the power gains are 1 / (1 + w^-2n), 1 / (1 + w^2n) and 1 / (1 + (w / (Q (1 - w^2)))^2).
///
/// Each channel starts as if its first sample had always been there, so an offset makes no transient. A
/// sample that is not finite comes out as NaN, and the filter sees the one before it again.
///
/// Cost: about 12 double-precision operations a sample for each notch and each two orders.
class Filter {
 public:
  /// Throws std::invalid_argument.
  explicit Filter(const FilterConfig& config);
  Filter(const Filter& other);
  Filter& operator=(const Filter& other);
  Filter(Filter&& other) noexcept;
  Filter& operator=(Filter&& other) noexcept;
  ~Filter();

  /// As a stage's: see stage.hpp.
  bool process(InputView in, OutputView out) noexcept;
  bool process(DoubleInputView in, DoubleOutputView out) noexcept;
  void reset() noexcept;
  [[nodiscard]] static constexpr std::size_t latency_frames() noexcept { return 0; }
  [[nodiscard]] std::vector<std::byte> save() const;
  [[nodiscard]] static Filter load(std::span<const std::byte> state);
  [[nodiscard]] const FilterConfig& config() const noexcept;

 private:
  friend void serialize(Archive& archive, std::optional<Filter>& filter);
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace gaussline
