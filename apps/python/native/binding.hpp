// What the bindings share: results as dataclasses, settings as text, pickling, and a stage's class.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "arrays.hpp"
#include "gaussline/gaussianizer.hpp"
#include "shared.hpp"
#include "state/state.hpp"

namespace gaussline::python {

using namespace nb::literals;

void bind_stage_base(nb::module_& module);
void bind_marginals(nb::module_& module);
void bind_separation(nb::module_& module);
void bind_recording(nb::module_& module);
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

/// The call that would make such an object.
nb::str call_text(const char* name, const Settings& arguments);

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

std::vector<std::size_t> outputs_to_remove(const std::vector<Count>& outputs, bool complex);

/// Python names each complex signal, and C++ each I and each Q.
using Names = std::vector<std::string>;
Names names_to_store(const Names& names, Count channels, bool complex);
Names names_to_show(const SharedStage& self);

inline nb::bytes to_bytes(const std::vector<std::byte>& state) {
  return nb::bytes(state.data(), state.size());
}

inline std::span<const std::byte> bytes_of(const nb::bytes& state) {
  return {static_cast<const std::byte*>(state.data()), state.size()};
}

/// Pickling and copying for a plain value, whose fields `list(archive, value)` lists.
template <class Value>
void bind_pickling(nb::class_<Value>& type, std::string_view kind, void (*list)(Archive&, Value&)) {
  struct Listed {
    void serialize(Archive& archive) { fields(archive, value); }

    void (*fields)(Archive&, Value&);
    Value value;
  };
  type.def("__getstate__", [=](const Value& value) {
    Listed listed{list, value};
    return to_bytes(save_value(kind, listed));
  });
  type.def("__setstate__", [=](Value& blank, const nb::bytes& state) {
    Listed listed{list, {}};
    load_value(kind, bytes_of(state), listed);
    new (&blank) Value(listed.value);
  });
}

/// `describe(config)` gives the constructor's arguments but for the names, and `report(status, config)` the
/// status.
template <class Made>
auto bind_stage(nb::module_& module, const char* name, const char* doc, auto describe, auto report) {
  using Self = Shared<Made>;
  nb::class_<Self, SharedStage> type(module, name, doc);
  const auto present = [describe](Self& self) {
    Settings arguments = describe(self.ask([](Made& stage) { return stage.config(); }));
    arguments["channel_names"] = names_to_show(self);
    return arguments;
  };
  type.def(
          "status",
          [report](Self& self) {
            return report(self.ask([](Made& stage) { return stage.status(); }), self.config);
          },
          "What it has seen and learned.")
      .def_static(
          "load", [](const nb::bytes& state) { return new Self(Made::load(bytes_of(state))); }, "state"_a,
          "Raises StateError for bytes that are damaged, too new, or another stage's.")
      .def("__setstate__",
           [](Self& blank, const nb::bytes& state) { new (&blank) Self(Made::load(bytes_of(state))); })
      .def_prop_ro("config", present, "The settings in force, with every automatic choice filled in.")
      .def("__repr__", [name, present](Self& self) { return call_text(name, present(self)); });
  return type;
}

}  // namespace gaussline::python
