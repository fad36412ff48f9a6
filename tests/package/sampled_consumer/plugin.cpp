#include <akin/scope.hpp>

extern "C" [[gnu::visibility("default")]] void run_plugin() { AKIN_SCOPE("in the plugin"); }
