// Every stage of the core library, and the table fits.
#pragma once

#include "gaussline/classifier.hpp"
#include "gaussline/density.hpp"
#include "gaussline/exact_parzen.hpp"
#include "gaussline/filter.hpp"
#include "gaussline/gaussianizer.hpp"
#include "gaussline/paper_topology.hpp"
#include "gaussline/price.hpp"
#include "gaussline/recording_separator.hpp"
#include "gaussline/separator.hpp"
#include "gaussline/tables.hpp"
#include "gaussline/whitener.hpp"
