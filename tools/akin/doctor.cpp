// `akin doctor` says which back ends run here. With --check it also tests their readings.
#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include <akin/backends/doctor.hpp>
#include <akin/io/report_file.hpp>

#include "check/self_check.hpp"
#include "common/flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct DoctorArguments : CommonArguments {
  bool checks = false;
  std::vector<std::string> required;
  std::string readings_file;
};

Outcome run_doctor(const DoctorArguments& arguments) {
  if (!arguments.checks) return {printed(arguments, doctor())};
  if (!arguments.readings_file.empty()) check_writable(arguments.readings_file);
  const check::SelfCheck result =
      check::run_self_check(arguments.required, arguments.readings_file);
  return {arguments.json ? result.json : result.text, result.has_failed ? 1 : 0};
}

}  // namespace

void add_doctor(Command& command) {
  auto [flags, arguments] =
      command.add("doctor", "Say which back ends run on this machine, and why", run_doctor);
  CLI::Option* checks = flags.add_flag("--check", arguments.checks,
                                       "Run kernels of known nature, and judge the readings");
  add_list(flags, "--require", arguments.required, "NAME",
           "Fail if a check of this back end is skipped")
      ->delimiter(',')
      ->check(CLI::IsMember(check::backend_names()))
      ->needs(checks);
  flags.add_option("-o,--output", arguments.readings_file, "Keep the raw readings")
      ->type_name("FILE")
      ->needs(checks);
}

}  // namespace akin::command
