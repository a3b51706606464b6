// A saved state: named sections of two sorts. docs/state.md lists them.
//
// A permanent section holds what users own, and its layout never changes: something new gets a new section.
// A scratch section holds an algorithm's work in hand, and has a revision. A change to the algorithm or to
// its fields raises that, and older states then start warm from their permanent sections.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/archive.hpp"

namespace gaussline {

class State {
 public:
  /// For saving.
  explicit State(std::string_view kind) : kind_(kind) {}
  /// For loading, from any format version. The bytes must outlive this. Throws StateError, as the methods do.
  State(std::string_view kind, std::span<const std::byte> bytes);

  [[nodiscard]] bool loading() const noexcept { return loading_; }

  /// A permanent section. Asked for again, it carries on from where it was left.
  Archive& operator[](std::string_view name);
  /// One that is saved only if `wanted`. Null if it is left out.
  Archive* optional(std::string_view name, bool wanted);
  /// Null if the state has it at another revision, or not at all.
  Archive* scratch(std::string_view name, std::int32_t revision);

  /// Gives the saved bytes, or checks that every permanent one has been loaded.
  std::vector<std::byte> finish();

 private:
  static constexpr std::int32_t kPermanent = 0;

  struct Section {
    std::string name;
    std::int32_t revision = kPermanent;
    Archive archive{};
    bool used = false;
  };

  Archive* find(std::string_view name, std::int32_t revision);

  std::string kind_;
  bool loading_ = false;
  /// An older version's bytes, in this version.
  std::vector<std::byte> converted_;
  std::list<Section> sections_;
};

/// A bad setting is then the state's fault, and not the caller's.
template <class Made>
Made with_stored_settings(const auto& config) {
  try {
    return Made(config);
  } catch (const std::invalid_argument& error) {
    throw StateError(std::string("the saved state holds a bad setting: ") + error.what());
  }
}

/// For a plain value, such as a marginal, which is one section.
std::vector<std::byte> save_value(std::string_view kind, auto& value) {
  State state(kind);
  state["value"](value);
  return state.finish();
}

void load_value(std::string_view kind, std::span<const std::byte> bytes, auto& value) {
  State state(kind, bytes);
  state["value"](value);
  state.finish();
}

}  // namespace gaussline
