#include "state/state.hpp"

#include "state/envelope.hpp"
#include "state/version1.hpp"

namespace gaussline {
namespace {

constexpr std::int32_t kFormatVersion = 2;
constexpr std::size_t kMostSections = 256;

}  // namespace

State::State(std::string_view kind, std::span<const std::byte> bytes) : kind_(kind), loading_(true) {
  StateHeader header;
  Archive{bytes}(header);
  if (header.version == 1) bytes = converted_ = convert_version1(bytes);
  Archive body(without_checksum(bytes));
  body(header);
  if (header.version != kFormatVersion) {
    throw StateError("the saved state has format version " + std::to_string(header.version) +
                     ", and this gaussline reads up to version " + std::to_string(kFormatVersion));
  }
  if (header.kind != kind)
    throw StateError("the saved state is a " + header.kind + "'s, not a " + kind_ + "'s");
  while (!body.unread().empty()) {
    body.check(sections_.size() < kMostSections);
    Section& section = sections_.emplace_back();
    std::size_t size = 0;
    serialize_name(body, section.name);
    body(section.revision, size);
    section.archive = Archive(body.take(size), bytes.size());
  }
}

Archive* State::find(std::string_view name, std::int32_t revision) {
  for (Section& section : sections_) {
    if (section.name != name || section.revision != revision) continue;
    section.used = true;
    return &section.archive;
  }
  return loading_ ? nullptr : &sections_.emplace_back(Section{std::string(name), revision}).archive;
}

Archive& State::operator[](std::string_view name) {
  Archive* const archive = find(name, kPermanent);
  if (archive == nullptr) throw StateError("the saved state lacks its section '" + std::string(name) + "'");
  return *archive;
}

Archive* State::optional(std::string_view name, bool wanted) {
  return loading_ || wanted ? find(name, kPermanent) : nullptr;
}

Archive* State::scratch(std::string_view name, std::int32_t revision) { return find(name, revision); }

std::vector<std::byte> State::finish() {
  if (loading_) {
    for (const Section& section : sections_) {
      if (section.used) section.archive.check(section.archive.unread().empty());
      // To leave out something that a later release stored, such as a new sort of filter, would be wrong.
      if (!section.used && section.revision == kPermanent)
        throw StateError("the saved state has a section '" + section.name +
                         "' that this gaussline cannot use");
    }
    return {};
  }
  Archive whole;
  StateHeader header{kFormatVersion, kind_};
  whole(header);
  for (Section& section : sections_) {
    serialize_name(whole, section.name);
    whole(section.revision);
    whole.bytes(section.archive.written());
    section.archive = {};
  }
  append_checksum(whole);
  return std::move(whole.written());
}

}  // namespace gaussline
