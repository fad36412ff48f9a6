#pragma once

#include <vector>

#include <akin/similarity.hpp>

/// Textbook kernels to compare the solver's with.
std::vector<akin::Kernel> measure_references();
