// Recognises the binary files of profilers, so that each is refused by its name.
#pragma once

#include <cstddef>
#include <string_view>

#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// The ways to get a file that akin reads, for the tools that have text formats too.
namespace remedies {

inline constexpr std::string_view perf =
    "measure the whole program with perf stat -x, -o FILE, or its kernels with `akin run`";
inline constexpr std::string_view nsys =
    "export the kernels with nsys stats --report cuda_gpu_kern_sum --format csv";
inline constexpr std::string_view vtune =
    "export it with vtune -report hotspots -format csv -report-output FILE";
inline constexpr std::string_view gprof =
    "copy the self seconds of gprof's flat profile into a table with the columns 'kernel' and "
    "'seconds'";
inline constexpr std::string_view hpctoolkit =
    "export the flat view from hpcviewer as CSV, and head its columns of names and exclusive times "
    "'kernel' and 'seconds'";
inline constexpr std::string_view cube =
    "copy the regions and times of scorep-score -r into a table with the columns 'kernel' and "
    "'seconds'";

}  // namespace remedies

/// Throws if `start` is the beginning of such a file.
inline void refuse_binary_profile(std::string_view start) {
  struct Format {
    std::size_t offset;
    std::string_view magic;
    const char* what;
    std::string_view remedy;
  };
  for (const Format& format :
       {Format{0, "PERFILE2", "a perf.data file", remedies::perf},
        Format{0, "gmon", "a gmon.out file for gprof", remedies::gprof},
        Format{0, "HPCRUN-", "a measurement of HPCToolkit", remedies::hpctoolkit},
        Format{0, "HPCTOOLKIT", "a database of HPCToolkit", remedies::hpctoolkit},
        Format{0, "HPCPROF-", "a database of HPCToolkit", remedies::hpctoolkit},
        Format{0, "NVR", "an Nsight Compute report", "export it with ncu --import FILE --csv"},
        Format{0, "NVIDIA Tegra Profiler Report", "an Nsight Systems report", remedies::nsys},
        Format{0, "SQLite format 3", "an SQLite database",
               "export one of Nsight Systems with nsys stats --report cuda_gpu_kern_sum --format "
               "csv FILE, and one of rocprofv3 with rocpd2csv -i FILE"},
        Format{2, "OTF2", "an OTF2 trace", remedies::cube}}) {
    if (start.size() > format.offset && starts_with(start.substr(format.offset), format.magic))
      fail("it is {}; {}", format.what, format.remedy);
  }
  // A Cube file is a tar archive of an anchor and of numbered files.
  const std::string_view member = start.substr(0, start.find('\0'));
  if (member == "anchor.xml" || member == "remapping.spec" || ends_with(member, ".data") ||
      ends_with(member, ".index"))
    fail("it is a Cube profile of Score-P or Scalasca; {}", remedies::cube);
}

}  // namespace akin::detail
