#include "binding.hpp"
#include "gaussline/recording_separator.hpp"

namespace gaussline::python {
namespace {

/// It works through the separator, so every call takes that one's turn.
struct SharedRecording {
  explicit SharedRecording(Shared<Separator>& learner) : separator(learner) {
    separator.change(
        [&](Stage& /*stage*/) { recording = std::make_unique<RecordingSeparator>(separator.own()); });
  }

  void remove(const std::vector<Count>& outputs) {
    const std::vector<std::size_t> indices = outputs_to_remove(outputs, separator.complex());
    separator.change([&](Stage& /*stage*/) { recording->remove(indices); });
  }

  void learn(const ArrayLike& x) {
    separator.read(x, [&](const Samples& in) {
      stream_views(in, {.frames = in.frames}, [&](auto frames, auto /*none*/) { recording->learn(frames); });
    });
  }

  void finish(Count passes) {
    separator.change([&](Stage& /*stage*/) { recording->finish(count_of("passes", passes)); });
  }

  Array apply(const ArrayLike& x, const std::optional<Array>& out) {
    return separator.run(x, out, [&](Stage& /*stage*/, const Samples& in, const Samples& to) {
      stream_views(in, to, [&](auto from, auto y) { recording->apply(from, y); });
    });
  }

  bool steady() {
    return separator.use([&](Stage& /*stage*/) { return recording->steady(); });
  }

  std::vector<std::uint64_t> jumps() {
    return separator.use([&](Stage& /*stage*/) { return recording->jumps(); });
  }

  Shared<Separator>& separator;
  std::unique_ptr<RecordingSeparator> recording;
};

}  // namespace

void bind_recording(nb::module_& module) {
  nb::class_<SharedRecording>(
      module, "RecordingSeparator",
      "Separates or cleans a whole recording with hindsight: learn, finish, then apply.")
      .def(nb::init<Shared<Separator>&>(), "separator"_a, nb::keep_alive<1, 2>())
      .def("remove", &SharedRecording::remove, "outputs"_a,
           "Makes apply give the input channels less these outputs.")
      .def("learn", &SharedRecording::learn, "x"_a,
           "Takes the recording's next frames. It may go through the recording several times.")
      .def("finish", &SharedRecording::finish, "passes"_a = 1,
           "Freezes the separator after this many whole passes, and makes apply start from the first frame.")
      .def("apply", &SharedRecording::apply, "x"_a, "out"_a = nb::none(),
           "The output for the recording's next frames, each stretch through the matrix that fits it.")
      .def("steady", &SharedRecording::steady,
           "After finish: whether the separator's last matrix serves throughout.")
      .def("jumps", &SharedRecording::jumps, "After finish: the frames at which the mixture jumps.");
}

}  // namespace gaussline::python
