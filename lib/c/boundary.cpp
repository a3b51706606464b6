#include "c/boundary.hpp"

#include <array>
#include <new>
#include <string_view>

#include "gaussline/stage.hpp"

namespace gaussline::c {
namespace {

thread_local std::array<char, 256> last_error{};

}  // namespace

gaussline_result fail(gaussline_result result, const char* message) noexcept {
  last_error[std::string_view(message).copy(last_error.data(), last_error.size() - 1)] = '\0';
  return result;
}

gaussline_result fail_for_exception() noexcept {
  try {
    throw;
  } catch (const Refusal& refusal) {
    return fail(refusal.result, refusal.what());
  } catch (const StateError& error) {
    return fail(GAUSSLINE_BAD_STATE, error.what());
  } catch (const std::invalid_argument& error) {
    return fail(GAUSSLINE_BAD_ARGUMENT, error.what());
  } catch (const std::logic_error& error) {
    return fail(GAUSSLINE_NO_ANSWER, error.what());
  } catch (const std::bad_alloc&) {
    return fail(GAUSSLINE_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail(GAUSSLINE_INTERNAL_ERROR, error.what());
  } catch (...) {
    return fail(GAUSSLINE_INTERNAL_ERROR, "a callback threw an exception");
  }
}

void refuse_null(const char* name) { throw Refusal(GAUSSLINE_NULL_POINTER, std::string(name) + " is null"); }

void require_length(std::size_t count, std::size_t wanted) {
  if (count == wanted) return;
  throw Refusal(GAUSSLINE_WRONG_SHAPE,
                "the array's length must be " + std::to_string(wanted) + ", not " + std::to_string(count));
}

std::vector<std::string> texts_of(const char* const* texts, std::size_t count, const char* name) {
  std::vector<std::string> copies;
  for (const char* text : array(texts, count, (std::string("the array of ") + name + "s").c_str()))
    copies.emplace_back(&given(text, (std::string("a ") + name).c_str()));
  return copies;
}

}  // namespace gaussline::c

const char* gaussline_version() { return GAUSSLINE_VERSION; }

const char* gaussline_last_error() { return gaussline::c::last_error.data(); }
