// Gives a program the means to sample others. Files that are built without Zydis or libdw leave
// this header out.
#pragma once

#include <memory>
#include <string>

#include <akin/detail/collect/program_recorder.hpp>
#include <akin/detail/sampler/program/recorder.hpp>

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::detail::ProgramRecorder> akin::detail::make_program_recorder(
    bool are_kernels_loops, const std::string& preload_library) {
  return std::make_unique<sampler::Recorder>(are_kernels_loops, preload_library);
}
