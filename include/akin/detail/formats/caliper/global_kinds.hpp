// Sorts a Caliper file's globals into those that define the experiment and those that differ
// between repeats. Programs choose the names freely, so an unknown one is taken for a parameter:
// akin then refuses to pool two repeats, which is safer than pooling two experiments.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/caliper/metrics.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::caliper {

enum class GlobalKind {
  parameter,   // of the problem, or of how it was run
  build,       // a fact about the program's source or compilation
  incidental,  // when, where and by whom it was run, how it was measured, or what came of it
};

/// The words of a name such as `SLURM_JOB_ID`, `launchDate` or `Built by`, in lower case.
class NameWords {
 public:
  explicit NameWords(std::string_view name) {
    char before = ' ';
    for (const char c : name) {
      const bool is_upper = c >= 'A' && c <= 'Z';
      if (is_upper || is_lower(c) || (c >= '0' && c <= '9')) {
        if (words_.empty() || before == ' ' || (is_upper && is_lower(before)))
          words_.emplace_back();
        words_.back() += lower_case({&c, 1});
        before = c;
      } else {
        before = ' ';
      }
    }
    for (const std::string& word : words_) whole_ += word;
  }

  [[nodiscard]] bool has(std::initializer_list<std::string_view> words) const {
    return std::any_of(words_.begin(), words_.end(),
                       [&](const std::string& word) { return is_one_of(word, words); });
  }

  /// These two look at the words run together, which makes `job_id` the same as `jobid`.
  [[nodiscard]] bool is(std::initializer_list<std::string_view> names) const {
    return is_one_of(whole_, names);
  }
  [[nodiscard]] bool contains(std::initializer_list<std::string_view> parts) const {
    return std::any_of(parts.begin(), parts.end(),
                       [&](std::string_view part) { return has_part(whole_, part); });
  }

 private:
  static bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

  std::vector<std::string> words_;
  std::string whole_;
};

/// Returns whether the value says where output goes. A number does so only under the name of a
/// place, since `out_channels` and `log_n` are parameters.
inline bool is_output(const NameWords& name, std::string_view value) {
  if (parse_number<double>(value) && !name.contains({"dir", "file", "path", "prefix", "suffix"}))
    return false;
  return name.has({"out", "output", "outdir", "outfile", "log", "logfile", "logdir", "tmp",
                   "tmpdir", "scratch"}) ||
         name.contains({"outputdir", "outputfile", "outputpath"});
}

inline bool names_a_repeat(const NameWords& name) {
  return name.has({"seed", "trial", "replicate", "replica", "attempt", "uuid"}) ||
         name.contains({"jobid", "jobname", "runid", "runnum", "runindex", "runname", "repeatid",
                        "repeatindex", "repeatnum", "randomseed", "rngseed"}) ||
         name.is({"id", "job", "run"});
}

inline bool names_a_circumstance(const NameWords& name) {
  return name.has({"date", "day", "datetime", "timestamp", "user", "username", "uid", "pid", "cwd",
                   "pwd", "libraries", "env", "environment", "slurm", "lsb", "pbs"}) ||
         name.contains({"launchda", "hostname", "hostlist", "nodelist", "nodename", "workingdir",
                        "workdir", "rundir", "processid", "taskid", "deviceid", "gpuid", "builtby",
                        "machinebuild", "buildhost", "adiak"}) ||
         name.is({"host", "hosts", "node", "rank", "mpirank", "myrank", "localrank", "worldrank",
                  "account", "bank", "queue", "repeat", "repetition", "rep"});
}

/// A result is a number, perhaps with a unit. So `time_integrator=rk4` is none.
inline bool is_result(const NameWords& name, std::string_view value) {
  const bool is_word = !value.empty() && std::isalpha(static_cast<unsigned char>(value[0])) != 0;
  if (is_word || name.has({"bound", "order", "target"})) return false;
  // The time at which a simulation ends is a parameter, unlike the time that it takes.
  const bool is_simulated =
      name.has({"final", "stop", "end", "max", "step", "steps", "sim", "simulation"}) &&
      !name.has({"per"});
  return (name.has({"time", "seconds", "duration"}) && !is_simulated) ||
         name.is({"avg", "average", "mean", "median", "variance", "stddev"}) ||
         name.has({"elapsed",     "walltime",   "systime",   "cputime",  "fom",
                   "merit",       "result",     "residual",  "checksum", "error",
                   "correctness", "throughput", "bandwidth", "gflops",   "mflops",
                   "speedup",     "efficiency", "hwm",       "rss",      "maxrss"});
}

inline bool names_a_setting(const NameWords& name) {
  return name.has({"size", "num", "dt", "cfl", "tol", "tolerance", "eps", "epsilon", "threshold",
                   "factor", "interval", "limit", "level", "timestep", "ntasks", "nnodes"});
}

inline bool names_the_build(const NameWords& name) {
  return name.has({"build", "cmake", "flags", "git", "commit", "branch", "hash", "sha", "revision",
                   "spec"}) ||
         name.contains({"compiler", "version", "cflags", "cxxflags", "fflags", "ldflags"});
}

/// Returns whether a value has more digits than anyone would choose for a parameter.
inline bool looks_measured(std::string_view value) {
  const std::size_t point = value.find('.');
  if (point == std::string_view::npos || !parse_number<double>(value)) return false;
  value = value.substr(0, value.find_first_of("eE"));
  const std::size_t last = value.find_last_of("123456789");
  if (last == std::string_view::npos || last < point) return false;
  const std::size_t first = value.find_first_of("123456789");
  const std::size_t digits = last - first + (first < point ? 0 : 1);
  constexpr std::size_t many = 5;
  return digits >= many;
}

/// Returns whether a value is a time of day, or the seconds since 1970 under the name of a time.
inline bool looks_like_moment(const NameWords& name, std::string_view value) {
  if (!name.contains({"time", "start", "stamp"}) && !name.has({"end", "ended"})) return false;
  const std::size_t colon = value.find(':');
  if (colon != std::string_view::npos)
    return colon > 0 && parse_number<unsigned>(value.substr(colon - 1, 1)).has_value();
  constexpr double year_2001 = 1e9;
  return parse_number<double>(value).value_or(0) > year_2001;
}

inline GlobalKind kind_of_global(std::string_view key, std::string_view value) {
  for (const std::string_view of_caliper : {"cali.", "caliper.", "spot.", "spot:", "opts:"}) {
    if (starts_with(key, of_caliper)) return GlobalKind::incidental;
  }
  const NameWords name{key};
  if (key == "sample.frequency" || names_a_repeat(name) || looks_like_moment(name, value))
    return GlobalKind::incidental;
  if (names_a_setting(name)) return GlobalKind::parameter;
  if (names_a_circumstance(name) || is_output(name, value) || is_result(name, value))
    return GlobalKind::incidental;
  if (names_the_build(name)) return GlobalKind::build;
  return looks_measured(value) ? GlobalKind::incidental : GlobalKind::parameter;
}

}  // namespace akin::detail::caliper
