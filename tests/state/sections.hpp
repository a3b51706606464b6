// A reading of the container from docs/state.md, written apart from the library's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "state/envelope.hpp"

namespace gaussline::test {

struct Sections {
  struct Section {
    std::string name;
    std::uint64_t revision = 0;
    std::string bytes{};
  };

  explicit Sections(const std::vector<std::byte>& state) {
    const std::string text(reinterpret_cast<const char*>(state.data()), state.size() - 4);
    const auto number = [&](std::size_t at, std::size_t width) {
      std::uint64_t value = 0;
      while (width-- > 0) value = 256 * value + static_cast<unsigned char>(text.at(at + width));
      return value;
    };
    header = text.substr(0, 36);
    for (std::size_t at = header.size(); at < text.size(); at += 28 + list.back().bytes.size()) {
      const std::string padded = text.substr(at, 16);
      list.push_back({padded.substr(0, padded.find('\0')), number(at + 16, 4),
                      text.substr(at + 28, number(at + 20, 8))});
    }
  }

  [[nodiscard]] std::vector<std::byte> state() const {
    std::string text = header;
    const auto add = [&](std::uint64_t value, std::size_t width) {
      for (; width > 0; --width, value /= 256) text += static_cast<char>(value % 256);
    };
    for (const Section& section : list) {
      text += section.name + std::string(16 - section.name.size(), '\0');
      add(section.revision, 4);
      add(section.bytes.size(), 8);
      text += section.bytes;
    }
    add(crc32(std::as_bytes(std::span(text))), 4);
    const auto bytes = std::as_bytes(std::span(text));
    return {bytes.begin(), bytes.end()};
  }

  std::string header;
  std::vector<Section> list;
};

/// As another release would have saved it: with scratch that this one cannot read.
inline std::vector<std::byte> with_other_scratch(const std::vector<std::byte>& state) {
  Sections sections(state);
  for (Sections::Section& section : sections.list) {
    if (section.revision > 0) section = {section.name, section.revision + 1, "unreadable"};
  }
  return sections.state();
}

}  // namespace gaussline::test
