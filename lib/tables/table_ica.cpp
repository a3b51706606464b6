#include <algorithm>

#include "gaussline/tables.hpp"
#include "kernels/products.hpp"
#include "state/state.hpp"
#include "tables/columns.hpp"
#include "tables/ica_fit.hpp"

namespace gaussline {
namespace tables {
namespace {

constexpr std::size_t kProjectedRows = 256;

/// out = weights (in - before) + after. `weights` is row after row.
template <class Sample>
void project(FrameView<const Sample> in, const std::vector<double>& before,
             const std::vector<double>& weights, const std::vector<double>& after, FrameView<Sample> out) {
  require_shapes(in, before.size(), out, after.size());
  Matrix<double> matrix(out.channels(), in.channels());
  matrix.fill([&](std::size_t i, std::size_t c) { return weights[i * in.channels() + c]; });
  Matrix<double> x(in.channels(), std::min(kProjectedRows, in.frames()));
  Matrix<double> y(out.channels(), x.columns());
  for (std::size_t first = 0; first < in.frames(); first += kProjectedRows) {
    const std::size_t count = std::min(kProjectedRows, in.frames() - first);
    x.fill([&](std::size_t c, std::size_t t) { return t < count ? in(first + t, c) - before[c] : 0; });
    multiply(y, matrix, x);
    for (std::size_t i = 0; i < out.channels(); ++i) {
      for (std::size_t t = 0; t < count; ++t) out(first + t, i) = static_cast<Sample>(y[i][t] + after[i]);
    }
  }
}

}  // namespace
}  // namespace tables

struct TableIca::Impl : tables::IcaFit {
  static constexpr std::string_view kKind = "table ica";

  using IcaFit::IcaFit;

  template <class Sample>
  [[nodiscard]] std::shared_ptr<const Impl> with_rows(FrameView<const Sample> rows) const {
    tables::require_columns(rows, columns());
    auto next = std::make_shared<Impl>(*this);
    next->learn(rows);
    return next;
  }
};

TableIca::TableIca(const TableIcaConfig& config)
    : impl_(std::make_shared<Impl>(
          config.columns, config.components == 0 ? config.columns : config.components, config.seed)) {}

void TableIca::learn(InputView rows) { impl_ = impl_->with_rows(rows); }
void TableIca::learn(DoubleInputView rows) { impl_ = impl_->with_rows(rows); }

void TableIca::forward(InputView in, OutputView out) const {
  tables::project(in, mean(), unmixing(), std::vector<double>(components()), out);
}

void TableIca::forward(DoubleInputView in, DoubleOutputView out) const {
  tables::project(in, mean(), unmixing(), std::vector<double>(components()), out);
}

void TableIca::inverse(InputView in, OutputView out) const {
  tables::project(in, std::vector<double>(components()), mixing(), mean(), out);
}

void TableIca::inverse(DoubleInputView in, DoubleOutputView out) const {
  tables::project(in, std::vector<double>(components()), mixing(), mean(), out);
}

std::size_t TableIca::columns() const noexcept { return impl_->columns(); }
std::size_t TableIca::components() const noexcept { return impl_->components(); }
std::size_t TableIca::rank() const noexcept { return impl_->rank(); }
bool TableIca::converged() const noexcept { return impl_->convergence().converged; }
std::size_t TableIca::iterations() const noexcept { return impl_->convergence().turns; }
std::vector<double> TableIca::unmixing() const { return impl_->filters(); }
std::vector<double> TableIca::mean() const { return impl_->mean(); }

std::vector<double> TableIca::mixing() const {
  const std::vector<double> patterns = impl_->patterns();
  Matrix<double> transposed(columns(), components());
  transposed.fill([&](std::size_t c, std::size_t i) { return patterns[i * columns() + c]; });
  return transposed.to_vector();
}

std::vector<std::byte> TableIca::save() const {
  Impl copy = *impl_;
  State state(Impl::kKind);
  copy.serialize(state);
  return state.finish();
}

TableIca TableIca::load(std::span<const std::byte> state) {
  auto stored = std::make_shared<Impl>();
  State sections(Impl::kKind, state);
  stored->serialize(sections);
  sections.finish();
  TableIca loaded({});
  loaded.impl_ = std::move(stored);
  return loaded;
}

}  // namespace gaussline
