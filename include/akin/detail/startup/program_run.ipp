// Implements `ProgramRun`.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <akin/backends/program_run.hpp>

#include <akin/detail/startup/program_watcher.hpp>

#if defined(__x86_64__) && !defined(AKIN_NO_ZYDIS) && __has_include(<Zydis/Zydis.h>) && \
    !defined(AKIN_NO_LIBDW) && __has_include(<elfutils/libdw.h>)
#include <akin/detail/startup/linked_recorder.hpp>
#endif

namespace akin {

AKIN_API ProgramRun::ProgramRun(PartsFolder& folder, const std::string& program,
                                const ProgramOptions& options)
    : watcher_{std::make_unique<detail::ProgramWatcher>(folder.add_repeat(), program, options)} {}

AKIN_API ProgramRun::~ProgramRun() = default;

AKIN_API std::map<std::string, std::string> ProgramRun::variables() const {
  return watcher_->variables;
}

AKIN_API void ProgramRun::attach(pid_t child) { watcher_->attach(child); }

AKIN_API std::string ProgramRun::finish() { return watcher_->finish(); }

}  // namespace akin
