// The one serialiser. A class lists its state once, in `serialize`, and that list both saves and loads.
// docs/state.md describes the bytes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "base/matrix.hpp"
#include "gaussline/stage.hpp"

namespace gaussline {

/// CRC-32, as zlib computes it.
std::uint32_t crc32(std::span<const std::byte> bytes) noexcept;

class Archive {
 public:
  /// For saving.
  explicit Archive(std::string_view stage);
  /// For loading. This and every method then throw StateError on bytes that do not fit.
  Archive(std::string_view stage, std::span<const std::byte> bytes);

  [[nodiscard]] bool loading() const noexcept { return loading_; }

  /// Numbers, objects with `serialize`, matrices, and ranges of those whose size is already right.
  template <class... Fields>
  void operator()(Fields&... fields) {
    (transfer(fields), ...);
  }

  /// A number that will index or size something, so that no file can lead a stage out of bounds.
  template <class T>
  void within(T& value, std::type_identity_t<T> least, std::type_identity_t<T> most) {
    transfer(value);
    check(value >= least && value <= most);
  }

  /// Bytes of any length, such as a whole stage within another.
  void bytes(std::vector<std::byte>& field) {
    std::size_t size = field.size();
    within(size, 0, unread_.size());
    field.resize(size);
    transfer_numbers(field.data(), size, 1);
  }

  /// The size of a list, whose elements are to follow.
  void resize(auto& list, std::size_t most) {
    std::size_t size = list.size();
    within(size, 0, most);
    list.resize(size);
  }

  void text(std::string& field, std::size_t most_bytes) {
    resize(field, most_bytes);
    transfer_numbers(field.data(), field.size(), 1);
  }

  void check(bool sound) const;
  /// Call before allocating for a stored config: a short file must not claim a huge stage.
  void expect_bytes(std::size_t least) const { check(!loading_ || unread_.size() >= least); }

  /// Gives the saved bytes, or checks that all have been loaded.
  std::vector<std::byte> finish();

 private:
  template <class T>
  void transfer(Matrix<T>& matrix) {
    for (std::size_t i = 0; i < matrix.rows(); ++i) transfer_numbers(matrix[i], matrix.columns(), sizeof(T));
  }

  template <class T>
  void transfer(T& field) {
    if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, std::int32_t>) {
      transfer_numbers(&field, 1, sizeof(T));
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      auto wide = static_cast<std::uint64_t>(field);  // size_t and bool differ between machines
      transfer_numbers(&wide, 1, sizeof wide);
      if (loading_) field = static_cast<T>(wide);
    } else if constexpr (std::ranges::range<T>) {
      for (auto& element : field) transfer(element);
    } else if constexpr (requires { field.serialize(*this); }) {
      field.serialize(*this);
    } else {
      serialize(*this, field);
    }
  }

  void transfer_numbers(void* numbers, std::size_t count, std::size_t width);

  bool loading_ = false;
  std::vector<std::byte> written_;
  std::span<const std::byte> unread_;
};

inline void serialize(Archive& archive, StreamCounts& counts) {
  archive(counts.frames, counts.missing_samples, counts.spikes, counts.flat_samples, counts.recoveries);
}

/// A stage's bytes are its config, then its state.
template <class Config, class State>
std::vector<std::byte> save_stage(std::string_view name, Config config, State& state) {
  Archive archive(name);
  archive(config, state);
  return archive.finish();
}

/// `state_of(stage)` gives the object that `save_stage` was given.
template <class Stage, class Config>
Stage load_stage(std::string_view name, std::span<const std::byte> bytes, auto state_of) {
  Archive archive(name, bytes);
  Config config;
  archive(config);
  try {
    Stage stage(config);
    archive(state_of(stage));
    archive.finish();
    return stage;
  } catch (const std::invalid_argument& error) {
    throw StateError(std::string("the saved state holds a bad setting: ") + error.what());
  }
}

}  // namespace gaussline
