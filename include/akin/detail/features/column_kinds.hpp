// Judges from its heading whether a table's column describes how a kernel works. Ids, repetitions,
// sizes and times don't.
#pragma once

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/support/text.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail {

/// A column's heading, as words in lower case.
class HeadingWords {
 public:
  using Words = std::initializer_list<std::string_view>;

  /// A slash counts as the word "per", and a percent sign as "percent".
  explicit HeadingWords(std::string_view heading) {
    std::string spaced;
    for (const char c : lower_case(heading)) {
      const bool is_mark = std::ispunct(static_cast<unsigned char>(c)) != 0 || c == ' ';
      if (c == '/' || c == '%') spaced += c == '/' ? ",per" : ",percent";
      spaced += is_mark ? ',' : c;
    }
    words_ = list_items(spaced);
  }

  [[nodiscard]] const std::vector<std::string>& all() const { return words_; }

  [[nodiscard]] bool has(Words some) const {
    return std::any_of(words_.begin(), words_.end(),
                       [&](const std::string& word) { return is_one_of(word, some); });
  }

  /// Returns whether the heading has one of the `wanted` words, and beside them only `fillers` and
  /// numbers. So "num_reps" consists of "reps", but "calls_per_cycle" doesn't of "calls".
  [[nodiscard]] bool consists_of(Words wanted, Words fillers) const {
    return has(wanted) && std::all_of(words_.begin(), words_.end(), [&](const std::string& word) {
             return is_one_of(word, wanted) || is_one_of(word, fillers) ||
                    word.find_first_not_of("0123456789") == std::string::npos;
           });
  }

  [[nodiscard]] bool ends_in(Words some) const {
    return !words_.empty() && is_one_of(words_.back(), some);
  }

  [[nodiscard]] bool is_average() const { return ends_in({"mean", "avg", "average", "median"}); }
  [[nodiscard]] bool is_spread() const {
    return ends_in({"std", "stddev", "stdev", "sd", "sem", "stderr", "var", "variance"});
  }

  [[nodiscard]] HeadingWords without(Words some) const {
    HeadingWords rest = *this;
    const auto is_removed = [&](const std::string& word) { return is_one_of(word, some); };
    rest.words_.erase(std::remove_if(rest.words_.begin(), rest.words_.end(), is_removed),
                      rest.words_.end());
    return rest;
  }

  /// Returns the heading without a last word such as "mean", which pandas adds when it aggregates.
  [[nodiscard]] HeadingWords without_average() const {
    HeadingWords rest = *this;
    if (is_average()) rest.words_.pop_back();
    return rest;
  }

  /// Returns the heading up to its first "per".
  [[nodiscard]] HeadingWords numerator() const {
    HeadingWords part = *this;
    part.words_.erase(std::find(part.words_.begin(), part.words_.end(), "per"), part.words_.end());
    return part;
  }

  /// Removes a last word that is a unit of time, and returns that unit in nanoseconds. "min" is
  /// not taken for one, as it mostly means the minimum, and neither is a heading that is just "s".
  std::optional<double> take_time_unit() {
    if (words_.empty() || words_.back() == "min" || words_ == std::vector<std::string>{"s"})
      return std::nullopt;
    const std::optional<double> nanoseconds = nanoseconds_in(words_.back());
    if (nanoseconds) words_.pop_back();
    return nanoseconds;
  }

 private:
  std::vector<std::string> words_;
};

/// Returns whether the column is a time, or a share of the program's time.
inline bool is_time_heading(const HeadingWords& heading) {
  HeadingWords quantity = heading.numerator();
  // "stall_time_share" says how a kernel works, while "time (%)" says how long it takes.
  if (quantity.has({"percent", "pct", "share", "fraction", "ratio"})) {
    return quantity.consists_of({"time", "runtime"}, {"percent", "pct", "share", "fraction", "of",
                                                      "total", "self", "cpu", "gpu"});
  }
  if (quantity.has({"time", "runtime", "walltime", "wallclock", "cputime", "tottime", "cumtime",
                    "percall", "duration", "elapsed", "timing", "seconds"}))
    return true;
  if (!quantity.take_time_unit()) return false;
  if (quantity.has({"latency"})) return quantity.all().size() == 1;  // not "load_latency_ns"
  // A rate may be written without its slash, as in "gb_s".
  return !quantity.ends_in({"b",      "kb",    "mb",     "gb",     "tb",     "kib",   "mib",
                            "gib",    "bytes", "mbytes", "gbytes", "flop",   "flops", "mflop",
                            "mflops", "gflop", "gflops", "tflop",  "tflops", "ops",   "items"});
}

/// Returns whether the heading is one of these words, perhaps with some that add nothing to it.
inline bool is_mainly(const HeadingWords& heading, HeadingWords::Words wanted) {
  return heading.consists_of(wanted,
                             {"n",      "no",      "nr",    "num",   "number", "of",   "total",
                              "kernel", "problem", "input", "array", "job",    "mpi",  "omp",
                              "world",  "any",     "max",   "sum",   "loop",   "call", "launch"});
}

/// Returns whether the column gives the size of the problem or of the job.
inline bool is_size_heading(const HeadingWords& heading) {
  return is_mainly(heading,
                   {"size", "sizeof", "problemsize", "elements", "nx", "ny", "nz", "threads",
                    "nthreads", "ranks", "nranks", "np", "procs", "nprocs", "nodes", "cores"}) ||
         heading.consists_of({"n"}, {}) ||
         (heading.ends_in({"size"}) &&
          heading.has({"block", "grid", "batch", "mesh", "tile", "matrix"}));
}

/// Returns whether the column identifies a row, says how much was run, how often or how long, or
/// gives the spread of another column.
inline bool is_bookkeeping(std::string_view heading) {
  const HeadingWords words{heading};
  const HeadingWords::Words ids{"index", "idx",     "no",      "nr",     "row",       "line",
                                "rank",  "pid",     "tid",     "nid",    "uid",       "jobid",
                                "runid", "node",    "thread",  "device", "socket",    "seed",
                                "date",  "year",    "profile", "class",  "cluster",   "group",
                                "label", "unnamed", "step",    "order",  "timestamp", "checksum"};
  const HeadingWords::Words repetitions{
      "reps",      "nreps",       "repetitions", "repeats", "iterations", "iteration", "iters",
      "iter",      "niter",       "niters",      "runs",    "trials",     "steps",     "nsteps",
      "timesteps", "times",       "count",       "passes",  "calls",      "ncalls",    "visits",
      "instances", "invocations", "launches",    "samples", "slots"};
  // Timers head their columns with nothing but these.
  const HeadingWords::Words timings{"mean", "avg",  "average", "median", "min",   "max",
                                    "wall", "real", "user",    "sys",    "system"};
  return words.ends_in({"id", "ids", "reps", "repetitions", "rep"}) || words.is_spread() ||
         is_time_heading(words) || is_size_heading(words) || is_mainly(words, ids) ||
         is_mainly(words, repetitions) || words.consists_of(timings, {});
}

}  // namespace akin::detail
