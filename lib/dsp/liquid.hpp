// liquid-dsp's header compiles as C++ only after <complex>.
#pragma once

#include <complex>

#include <liquid/liquid.h>
