// Declares `measure`, `snapshot` and `similarity` for test files, at a small cost in compile time.
// One file of the program has to include <akin/akin.hpp>.
#pragma once

#include <akin/analysis/similarity.hpp>
#include <akin/collect/measure.hpp>
#include <akin/model/features.hpp>
#include <akin/model/limit.hpp>
#include <akin/scope.hpp>
