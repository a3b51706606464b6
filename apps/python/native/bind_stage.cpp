// What every stage has, and the filter that can stand in front of one.
#include <nanobind/stl/shared_ptr.h>

#include "binding.hpp"

namespace gaussline::python {
namespace {

Settings describe_filter(const SharedFilter& self) {
  const FilterConfig& config = self.config;
  return settings("channels"_a = config.channels, "rate_hz"_a = config.rate_hz,
                  "highpass_hz"_a = config.highpass_hz, "lowpass_hz"_a = config.lowpass_hz,
                  "order"_a = config.order, "notches_hz"_a = config.notches_hz, "notch_q"_a = config.notch_q);
}

void make_filter(SharedFilter* self, Count channels, double rate_hz, double highpass_hz, double lowpass_hz,
                 Count order, const std::vector<double>& notches_hz, double notch_q) {
  new (self) SharedFilter(Filter({.channels = count_of("channels", channels),
                                  .rate_hz = rate_hz,
                                  .highpass_hz = highpass_hz,
                                  .lowpass_hz = lowpass_hz,
                                  .order = count_of("order", order),
                                  .notches_hz = notches_hz,
                                  .notch_q = notch_q}));
}

Array run_filter(SharedFilter& self, const ArrayLike& x, const std::optional<Array>& out) {
  const std::size_t channels = self.config.channels;
  const Buffer input = Buffer::to_read(x);
  if (input.complex() && channels % 2 != 0)
    throw nb::type_error("a complex column takes two of a filter's channels");
  return transform(
      input.array(), channels, out, channels, input.complex(), [&](const Samples& in, const Samples& to) {
        self.use(
            [&](Filter& filter) { map_views(in, to, [&](auto from, auto y) { filter.process(from, y); }); });
      });
}

void bind_filter(nb::module_& module) {
  const FilterConfig usual;
  const auto save = [](SharedFilter& self) {
    return to_bytes(self.use([](Filter& filter) { return filter.save(); }));
  };
  nb::class_<SharedFilter>(
      module, "Filter", "Causal Butterworth high-pass and low-pass filters, and notches. 0 leaves one out.")
      .def("__init__", make_filter, "channels"_a = usual.channels, "rate_hz"_a = usual.rate_hz, nb::kw_only(),
           "highpass_hz"_a = usual.highpass_hz, "lowpass_hz"_a = usual.lowpass_hz, "order"_a = usual.order,
           "notches_hz"_a = nb::tuple(), "notch_q"_a = usual.notch_q)
      .def("process", run_filter, "x"_a, "out"_a = nb::none(),
           "A missing sample gives NaN. A complex column takes two channels. out may be x.")
      .def(
          "reset", [](SharedFilter& self) { self.use([](Filter& filter) { filter.reset(); }); },
          "Forgets the stream.")
      .def("latency_frames", [](const SharedFilter& /*self*/) { return Filter::latency_frames(); })
      .def("save", save)
      .def_static(
          "load", [](const nb::bytes& state) { return new SharedFilter(Filter::load(bytes_of(state))); },
          "state"_a)
      .def("__getstate__", save)
      .def("__setstate__",
           [](SharedFilter& blank, const nb::bytes& state) {
             new (&blank) SharedFilter(Filter::load(bytes_of(state)));
           })
      .def_prop_ro("config", describe_filter)
      .def("__repr__", [](const SharedFilter& self) { return call_text("Filter", describe_filter(self)); });
}

Names each_twice(const Names& names) {
  Names doubled;
  for (const std::string& name : names) doubled.insert(doubled.end(), 2, name);
  return doubled;
}

/// A complex signal has one name, which its I and Q share, unless another program has named them apart.
bool names_are_shared(const SharedStage& self) {
  const Names& names = self.unlocked().channel_names();
  bool shared = self.complex();
  for (std::size_t c = 0; shared && c < names.size(); c += 2) shared = names[c] == names[c + 1];
  return shared;
}

std::vector<std::size_t> find_channels(const SharedStage& self, const Names& names) {
  if (!names_are_shared(self)) return self.unlocked().find_channels(names);
  const std::vector<std::size_t> parts = self.unlocked().find_channels(each_twice(names));
  std::vector<std::size_t> places(parts.size() / 2);
  for (std::size_t k = 0; k < places.size(); ++k) places[k] = parts[2 * k] / 2;
  return places;
}

void set_filter(SharedStage& self, SharedFilter* filter) {
  self.set_filter(filter != nullptr ? filter->use([](Filter& own) { return std::optional(own); })
                                    : std::nullopt);
}

void bind_shared_verbs(nb::module_& module) {
  const auto save = [](SharedStage& self) {
    return to_bytes(self.use([](Stage& stage) { return stage.save(); }));
  };
  nb::class_<SharedStage>(module, "Stage", "What all stages share.")
      .def(
          "process",
          [](SharedStage& self, const ArrayLike& x, const std::optional<Array>& out) {
            return self.run(x, out, process_samples);
          },
          "x"_a, "out"_a = nb::none(),
          "Gives an output frame for each row of x, from earlier frames' statistics only. out may be x.")
      .def(
          "freeze",
          [](SharedStage& self, bool frozen) { self.use([=](Stage& stage) { stage.freeze(frozen); }); },
          "frozen"_a = true, "Takes in the unfinished hop and stops learning; freeze(False) starts again.")
      .def(
          "reset", [](SharedStage& self) { self.use([](Stage& stage) { stage.reset(); }); },
          "Forgets the stream, and thaws. It keeps the settings, the filter, and which outputs to remove.")
      .def("save", save, "The whole state, from which load carries on bit for bit.")
      .def("__getstate__", save)
      .def(
          "latency_frames",
          [](SharedStage& self) { return self.use([](Stage& stage) { return stage.latency_frames(); }); },
          "How far the output lags the input.")
      .def(
          "offsets",
          [](SharedStage& self) {
            return to_channels(self.use([](Stage& stage) {
              return std::vector<double>(stage.offsets().begin(), stage.offsets().end());
            }),
                               self.complex());
          },
          "What is being taken off each channel, after any filter.")
      .def("find_channels", find_channels, "names"_a,
           "For each of the stage's channels, its place among these. Raises ValueError unless all are found.")
      .def_prop_ro("output_channels",
                   [](const SharedStage& self) { return self.output_channels() / (self.complex() ? 2 : 1); })
      .def_prop_rw("filter", &SharedStage::filter, set_filter, nb::for_getter(nb::keep_alive<0, 1>()),
                   nb::for_getter(nb::sig("def filter(self) -> Filter | None")),
                   nb::for_setter("filter"_a.none()),
                   "The filter in front of the stage, which is saved with it. Setting it takes a copy.");
}

}  // namespace

Names names_to_store(const Names& names, Count channels, bool complex) {
  return complex && std::ssize(names) == channels ? each_twice(names) : names;
}

Names names_to_show(const SharedStage& self) {
  const Names& stored = self.unlocked().channel_names();
  const std::size_t step = names_are_shared(self) ? 2 : 1;
  Names names;
  for (std::size_t c = 0; c < stored.size(); c += step) names.push_back(stored[c]);
  return names;
}

nb::str call_text(const char* name, const Settings& arguments) {
  nb::list listed;
  for (const auto [key, value] : nb::borrow<nb::dict>(arguments))
    listed.append(nb::str("{}={!r}").format(key, value));
  return nb::str("{}({})").format(name, nb::str(", ").attr("join")(listed));
}

void bind_stage_base(nb::module_& module) {
  bind_filter(module);
  bind_shared_verbs(module);
}

}  // namespace gaussline::python
