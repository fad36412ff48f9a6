// A library that takes CPU time.
#include "spin.hpp"

extern "C" void run() { spin(); }
