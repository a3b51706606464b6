// What the bindings share: results as dataclasses, settings as text, pickling, and the verbs of every stage.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "arrays.hpp"
#include "gaussline/gaussianizer.hpp"
#include "stream.hpp"

namespace gaussline::python {

using namespace nb::literals;

void bind_marginals(nb::module_& module);
void bind_separation(nb::module_& module);
void bind_devices(nb::module_& module);
void bind_price(nb::module_& module);
void bind_density(nb::module_& module);
void bind_tables(nb::module_& module);

/// An instance of a dataclass in results.py, from its fields in order.
template <TypeName Type>
Shown<Type> record(const auto&... fields) {
  return nb::module_::import_("gaussline.results").attr(Type.text)(fields...);
}

inline auto to_record(const StreamCounts& counts) {
  return record<"StreamCounts">(counts.frames, counts.missing_samples, counts.spikes, counts.flat_samples,
                                counts.recoveries);
}

using Settings = Shown<"dict[str, typing.Any]">;

inline Settings settings(auto... named) { return nb::handle(&PyDict_Type)(std::move(named)...); }

/// An enumeration's names, in its order.
template <class Enum, std::size_t Size>
struct Choice {
  const char* setting;
  std::array<const char*, Size> names;

  [[nodiscard]] const char* name(Enum value) const { return names.at(static_cast<std::size_t>(value)); }

  [[nodiscard]] Enum parse(std::string_view text) const {
    std::string listed;
    for (std::size_t i = 0; i < Size; ++i) {
      if (text == names[i]) return static_cast<Enum>(i);
      listed += std::string(i > 0 ? ", '" : "'") + names[i] + "'";
    }
    throw std::invalid_argument(std::string(setting) + " must be one of " + listed);
  }
};

inline constexpr Choice<Estimator, 2> kEstimators{"estimator", {"robust", "paper"}};

/// A count or an index. It is signed so that a negative one is a ValueError, as one too large is.
using Count = std::int64_t;

inline std::size_t count_of(const char* name, Count value, bool complex = false) {
  if (value < 0) throw std::invalid_argument(std::string(name) + " must not be negative");
  return static_cast<std::size_t>(value) * (complex ? 2 : 1);
}

inline nb::bytes to_bytes(const std::vector<std::byte>& state) {
  return nb::bytes(state.data(), state.size());
}

inline std::span<const std::byte> bytes_of(const nb::bytes& state) {
  return {static_cast<const std::byte*>(state.data()), state.size()};
}

/// Pickling and copying for a value that `Archive` can list.
template <class Value>
void bind_pickling(nb::class_<Value>& type, std::string_view name) {
  type.def("__getstate__", [name](Value& value) {
    Archive archive(name);
    archive(value);
    return to_bytes(archive.finish());
  });
  type.def("__setstate__", [name](Value& blank, const nb::bytes& state) {
    Archive archive(name, bytes_of(state));
    Value value;
    archive(value);
    archive.finish();
    new (&blank) Value(std::move(value));
  });
}

/// A stream that Python's threads take turns at.
template <class Stage>
class Shared {
 public:
  explicit Shared(Stream<Stage> stream)
      : config(stream.stage.config()), stream_(std::move(stream)), outputs_(stream_.output_channels()) {}
  explicit Shared(const auto& settings) : Shared(Stream<Stage>(Stage(settings))) {}

  /// Runs `job(stream)`, which must not touch Python. The lock is never awaited with the GIL held.
  auto use(auto job) {
    const nb::gil_scoped_release released;
    const std::scoped_lock lock(mutex_);
    return job(stream_);
  }

  /// The same for a job that may change the number of outputs.
  void change(auto job) {
    use([&](Stream<Stage>& stream) {
      job(stream);
      outputs_ = stream.output_channels();
    });
  }

  /// For the stage's methods that any thread may call at any time.
  [[nodiscard]] const Stage& unlocked() const noexcept { return stream_.stage; }
  [[nodiscard]] std::size_t output_channels() const noexcept { return outputs_; }

  [[nodiscard]] bool complex() const noexcept {
    if constexpr (requires { config.complex; }) return config.complex;
    return false;
  }

  /// Checks the arrays, makes `out` if there is none, and runs `job(stream, in, out)`.
  Array transform(nb::handle x, std::size_t inputs, const std::optional<Array>& out, std::size_t outputs,
                  auto job) {
    const Buffer input = Buffer::to_read(x);
    const Samples in = input.samples("x", inputs, complex());
    Array result = out ? *out : empty_like(input, in, outputs);
    const Buffer output = Buffer::to_write(result);
    const Samples to = output.samples("out", outputs, complex());
    if (to.frames != in.frames) throw std::invalid_argument("out must have as many frames as x");
    if (to.overtakes(in)) return transform(copy_of(x), inputs, result, outputs, job);
    use([&](Stream<Stage>& stream) { job(stream, in, to); });
    return result;
  }

  Array process(const ArrayLike& x, const std::optional<Array>& out) {
    return transform(x, config.channels, out, outputs_,
                     [](auto& stream, const Samples& in, const Samples& to) {
                       if (to.channels != stream.output_channels())
                         throw std::runtime_error("another thread changed the number of outputs");
                       stream.process(in, to);
                     });
  }

  /// As at construction. A classifier may have gained labels since.
  const std::remove_cvref_t<decltype(std::declval<Stage>().config())> config;

 private:
  Stream<Stage> stream_;
  std::atomic<std::size_t> outputs_;
  std::mutex mutex_;
};

/// `describe(config)` gives the constructor's arguments, and `report(status, config)` the status.
template <class Stage>
nb::class_<Shared<Stage>> bind_stage(nb::module_& module, const char* name, const char* doc, auto describe,
                                     auto report) {
  using Self = Shared<Stage>;
  const auto save = [](Self& self) { return to_bytes(self.use([](auto& stream) { return stream.save(); })); };
  nb::class_<Self> type(module, name, doc);
  const auto present = [describe](Self& self) {
    return describe(self.use([](auto& stream) { return stream.stage.config(); }));
  };
  type.def("process", &Self::process, "x"_a, "out"_a = nb::none(),
           "Gives an output frame for each row of x, from earlier frames' statistics only. out may be x.")
      .def(
          "freeze", [](Self& self, bool frozen) { self.use([=](auto& stream) { stream.freeze(frozen); }); },
          "frozen"_a = true, "Takes in the unfinished hop and stops learning; freeze(False) starts again.")
      .def(
          "reset", [](Self& self) { self.change([](auto& stream) { stream.reset(); }); },
          "Forgets the stream, and thaws. A separator also stops removing.")
      .def(
          "status",
          [report](Self& self) {
            return report(self.use([](auto& stream) { return stream.stage.status(); }), self.config);
          },
          "What it has seen and learned.")
      .def("save", save, "The whole state, from which load carries on bit for bit.")
      .def_static(
          "load", [](const nb::bytes& state) { return new Self(Stream<Stage>::load(bytes_of(state))); },
          "state"_a, "Raises StateError for bytes that are damaged, too new, or another stage's.")
      .def("__getstate__", save)
      .def("__setstate__",
           [](Self& blank, const nb::bytes& state) {
             new (&blank) Self(Stream<Stage>::load(bytes_of(state)));
           })
      .def_prop_ro("config", present, "The settings in force, with every automatic choice filled in.")
      .def("__repr__", [name, present](Self& self) {
        nb::list listed;
        for (const auto [key, value] : nb::borrow<nb::dict>(present(self)))
          listed.append(nb::str("{}={!r}").format(key, value));
        return nb::str("{}({})").format(name, nb::str(", ").attr("join")(listed));
      });
  return type;
}

}  // namespace gaussline::python
