// Declares what library.cpp defines.
#pragma once

extern "C" __attribute__((visibility("default"))) void run_library();
