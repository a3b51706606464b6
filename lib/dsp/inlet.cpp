#include "dsp/inlet.hpp"

#include "base/require.hpp"

namespace gaussline {

void Inlet::reset() noexcept {
  offsets.reset();
  if (filter_) filter_->reset();
}

void Inlet::set_filter(std::optional<Filter> filter) {
  require(!filter || filter->config().channels == offsets.values().size(),
          "the filter must have the stage's channels");
  const std::size_t size = filter ? narrowed_.size() : 0;
  filtered_ = {std::vector<float>(size), std::vector<double>(size)};
  filter_ = std::move(filter);
}

void Inlet::serialize(State& state) {
  offsets.serialize(state);
  Archive* const archive = state.optional("filter", filter_.has_value());
  if (archive == nullptr) return;
  (*archive)(filter_);
  archive->check(filter_->config().channels == offsets.values().size());
  if (state.loading()) set_filter(std::move(filter_));
}

}  // namespace gaussline
