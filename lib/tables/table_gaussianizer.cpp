#include <algorithm>
#include <cmath>

#include "gaussline/tables.hpp"
#include "state/state.hpp"
#include "tables/column_map.hpp"
#include "tables/columns.hpp"

namespace gaussline {

struct TableGaussianizer::Impl {
  static constexpr std::string_view kKind = "table map";

  template <class Sample>
  [[nodiscard]] std::shared_ptr<const Impl> with_rows(FrameView<const Sample> rows) const {
    tables::require_columns(rows, maps.size());
    auto next = std::make_shared<Impl>(*this);
    std::vector<double> values;
    values.reserve(rows.frames());
    for (std::size_t c = 0; c < maps.size(); ++c) {
      values.clear();
      for (std::size_t t = 0; t < rows.frames(); ++t) {
        if (std::isfinite(rows(t, c))) values.push_back(rows(t, c));
      }
      if (!std::ranges::is_sorted(values)) std::ranges::sort(values);
      next->maps[c].learn(values);
    }
    return next;
  }

  template <class Sample>
  void forward(FrameView<const Sample> in, FrameView<Sample> out) const {
    tables::require_shapes(in, maps.size(), out, maps.size());
    for (std::size_t first = 0; first < in.frames(); first += tables::kMappedRows) {
      const std::size_t count = std::min(tables::kMappedRows, in.frames() - first);
      for (std::size_t c = 0; c < maps.size(); ++c)
        maps[c].forward(in.slice(first, count), out.slice(first, count), c);
    }
  }

  template <class Sample>
  void inverse(FrameView<const Sample> in, FrameView<Sample> out) const {
    tables::require_shapes(in, maps.size(), out, maps.size());
    for (std::size_t t = 0; t < in.frames(); ++t) {
      for (std::size_t c = 0; c < maps.size(); ++c)
        out(t, c) = static_cast<Sample>(maps[c].inverse(in(t, c)));
    }
  }

  void serialize(Archive& archive) {
    archive.resize(maps, archive.unread().size() / tables::ColumnMap::kLeastBytes);
    archive(maps);
  }

  std::vector<tables::ColumnMap> maps;
};

TableGaussianizer::TableGaussianizer(std::size_t columns)
    : impl_(std::make_shared<Impl>(Impl{std::vector<tables::ColumnMap>(columns)})) {}

void TableGaussianizer::learn(InputView rows) { impl_ = impl_->with_rows(rows); }
void TableGaussianizer::learn(DoubleInputView rows) { impl_ = impl_->with_rows(rows); }
void TableGaussianizer::forward(InputView in, OutputView out) const { impl_->forward(in, out); }
void TableGaussianizer::forward(DoubleInputView in, DoubleOutputView out) const { impl_->forward(in, out); }
void TableGaussianizer::inverse(InputView in, OutputView out) const { impl_->inverse(in, out); }
void TableGaussianizer::inverse(DoubleInputView in, DoubleOutputView out) const { impl_->inverse(in, out); }

std::size_t TableGaussianizer::columns() const noexcept { return impl_->maps.size(); }

std::vector<std::byte> TableGaussianizer::save() const {
  Impl copy = *impl_;
  return save_value(Impl::kKind, copy);
}

TableGaussianizer TableGaussianizer::load(std::span<const std::byte> state) {
  auto stored = std::make_shared<Impl>();
  load_value(Impl::kKind, state, *stored);
  TableGaussianizer loaded(0);
  loaded.impl_ = std::move(stored);
  return loaded;
}

}  // namespace gaussline
