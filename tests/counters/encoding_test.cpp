// akin's raw codes against libpfm4's, which can encode for a CPU that it doesn't run on.
#include <perfmon/pfmlib.h>

#include <map>

#include <akin/detail/features/topdown/cpus.hpp>

#include "support/catch.hpp"

namespace encodings {

namespace topdown = akin::detail::topdown;

/// Where libpfm4 doesn't use the name that akin has from perf or the vendor.
std::map<std::string_view, std::string> other_names{
    {"IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE",
     "IDQ_UOPS_NOT_DELIVERED:CYCLES_0_UOPS_DELIV_CORE"},
    {"ls_not_halted_cyc", "CYCLES_NOT_IN_HALT"},
    {"de_src_op_disp.all", "OPS_SOURCE_DISPATCHED_FROM_DECODER:DECODER:OPCACHE:LOOP_BUFFER"},
    {"ex_ret_ops", "RETIRED_OPS"},
    {"de_no_dispatch_per_slot.no_ops_from_frontend", "DISPATCH_STALLS_1:FE_NO_OPS"},
    {"de_no_dispatch_per_slot.no_ops_from_frontend:c=width", "DISPATCH_STALLS_1:FE_NO_OPS:c=6"},
    {"de_no_dispatch_per_slot.backend_stalls", "DISPATCH_STALLS_1:BE_STALLS"},
    {"de_no_dispatch_per_slot.smt_contention", "DISPATCH_STALLS_1:SMT_CONTENTION"},
    {"ex_no_retire.load_not_complete", "CYCLES_NO_RETIRE:NOT_COMPLETE_MISSING_LOAD"},
    {"ex_no_retire.not_complete", "CYCLES_NO_RETIRE:NOT_COMPLETE_LOAD_AND_ALU"},
    {"ex_ret_brn_misp", "RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED"},
    {"resyncs_or_nc_redirects", "RESYNCS"},
    {"ex_ret_ucode_ops", "RETIRED_UCODE_OPS"}};

std::uint64_t libpfm_code(std::string_view event) {
  const auto other = other_names.find(event);
  const std::string name = other != other_names.end() ? other->second : std::string{event};
  std::uint64_t code = 0;
  pfm_pmu_encode_arg_t encoding{&code, nullptr, sizeof encoding, 1, 0};
  const int result = pfm_get_os_event_encoding(name.c_str(), PFM_PLM3, PFM_OS_NONE, &encoding);
  CAPTURE(name, pfm_strerror(result));
  CHECK(result == PFM_SUCCESS);
  constexpr std::uint64_t enable_and_privilege_bits = 0x530000;
  return code & ~enable_and_privilege_bits;
}

void check_against(const char* pmu, const topdown::Core& core) {
  setenv("LIBPFM_FORCE_PMU", pmu, 1);
  REQUIRE(pfm_initialize() == PFM_SUCCESS);
  CHECK(core.clock.config == libpfm_code(core.clock.name));
  for (const topdown::Event& event : core.events) {
    if (event.use == topdown::Event::Use::as_metric) continue;  // Linux's own, and not in libpfm4
    CAPTURE(event.name);
    CHECK(event.config == libpfm_code(event.name));
  }
}

TEST_CASE("Broadwell's codes are libpfm4's", "[encoding]") {
  other_names["CYCLE_ACTIVITY.STALLS_MEM_ANY"] = "CYCLE_ACTIVITY:STALLS_LDM_PENDING";
  check_against("bdw_ep", topdown::intel::broadwell);
}

TEST_CASE("Skylake's codes are libpfm4's", "[encoding]") {
  // libpfm4 4.13 has no name for this mask.
  other_names["UOPS_RETIRED.MACRO_FUSED"] = "UOPS_RETIRED:0x04";
  check_against("clx", topdown::intel::skylake);
}

TEST_CASE("Ice Lake's codes are libpfm4's", "[encoding]") {
  check_against("icx", topdown::intel::ice_lake);
}

TEST_CASE("Golden Cove's codes are libpfm4's", "[encoding]") {
  check_against("spr", topdown::intel::golden_cove);
}

TEST_CASE("Zen 4's codes are libpfm4's", "[encoding]") {
  check_against("amd64_fam19h_zen4", topdown::amd::zen4);
}

}  // namespace encodings
