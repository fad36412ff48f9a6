// Gives a program the means to sample others. Files that are built without Zydis or libdw leave
// this header out.
#pragma once

#include <memory>

#include <akin/detail/collect/program_recorder.hpp>
#include <akin/detail/sampler/program/recorder.hpp>

// NOLINTNEXTLINE(misc-definitions-in-headers): it is weak
std::unique_ptr<akin::detail::ProgramRecorder> akin::detail::make_program_recorder(
    const RecorderOptions& options) {
  return std::make_unique<sampler::Recorder>(options);
}
