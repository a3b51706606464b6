#include <itpp/base/random.h>
#include <itpp/signal/fastica.h>

#include <algorithm>

/// Separates interleaved samples in place, with the symmetric tanh rule that scikit-learn uses too.
extern "C" void itpp_fastica(double* samples, int frames, int channels) {
  itpp::RNG_reset(0);
  itpp::Fast_ICA ica(itpp::mat(samples, channels, frames, /*row_major=*/false));
  ica.set_approach(FICA_APPROACH_SYMM);
  ica.set_non_linearity(FICA_NONLIN_TANH);
  ica.set_max_num_iterations(200);
  ica.separate();
  const itpp::mat sources = ica.get_independent_components();
  std::copy_n(sources._data(), sources.size(), samples);
}
