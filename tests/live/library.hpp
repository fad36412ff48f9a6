#pragma once

extern "C" __attribute__((visibility("default"))) void run_library();
