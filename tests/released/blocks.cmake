# Makes a test case of each C++ block of the released manual, in a file of its own. That file sees only
# the akin headers that the block includes, or else those that the manual names for its calls.

add_executable(released_blocks given.cpp ${PROJECT_SOURCE_DIR}/benchmarks/suite/bench.cpp)
target_include_directories(released_blocks PRIVATE . ${PROJECT_SOURCE_DIR}/benchmarks/suite)
target_link_libraries(released_blocks PRIVATE released_collector test_main)
target_compile_definitions(released_blocks PRIVATE AKIN_TESTS="${PROJECT_SOURCE_DIR}/tests")

# add_block(NAME [DEFINITION] [HEADERS ...] [GIVEN code] THEN code)
# GIVEN runs before the block and THEN after it. A DEFINITION stands outside the test case.
function(add_block name)
  cmake_parse_arguments(PARSE_ARGV 1 arg DEFINITION "GIVEN;THEN" HEADERS)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS verbatim/blocks/${name}.txt)
  file(READ verbatim/blocks/${name}.txt block)
  string(REGEX MATCH "^(#include[^\n]*\n)+" includes "${block} ")
  string(REGEX REPLACE "#include[^\n]*\n" "" statements "${block}")
  foreach(header IN LISTS arg_HEADERS)
    string(APPEND includes "#include <${header}>\n")
  endforeach()
  if(arg_DEFINITION)
    set(definition "using namespace suite;\nusing namespace serial;\n${statements}")
    set(statements "")
  endif()
  configure_file(block.cpp.in ${name}.cpp @ONLY)
  target_sources(released_blocks PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  add_released_test(${name} released_blocks ${name})
endfunction()

set(app [[const akin::Profile app = given::profile();]])

# The block's kernels are empty, so a back end of the tests gives them features.
add_block(README_1 GIVEN [[given::run_kernels();]]
          THEN [[CHECK(s > 0.99); CHECK(kinds.labels.at("ltimes") != kinds.labels.at("sort"));]])
add_block(analysis_1 GIVEN [[const akin::Kernel a = given::sampled_kernel("serial"), b = given::sampled_kernel("mpi");]]
          THEN [[CHECK(d > 0); CHECK(s == Approx(std::exp(-4 * d * d))); CHECK(why.sets.at(0) == "sampled");]])
add_block(analysis_2 HEADERS akin/analysis/match.hpp GIVEN "${app} const akin::Profile reference = app;"
          THEN [[CHECK(&ltimes == &result.kernels.at(0));]])
add_block(ci_1 GIVEN [[given::run_kernels(); akin::save(akin::snapshot(), "baseline.akin.json");]]
          THEN [[CHECK(diff.kernels.size() == given::kernel_count);]])
add_block(clustering_1 HEADERS akin/analysis/cluster.hpp GIVEN [[const akin::Profile profile = given::profile();]]
          THEN [[CHECK(kinds.labels.at("ltimes") != kinds.labels.at("sort"));]])
add_block(coverage_1 GIVEN "${app} const akin::Profile proxy = app;"
          THEN [[CHECK(result.kernels.size() == given::kernel_count);]])
add_block(coverage_2 HEADERS akin/analysis/match.hpp
          GIVEN [[const akin::Profile sweep = given::sweep(), reference = given::profile();]]
          THEN [[CHECK(sizes.kernels.at(0).stable_from); CHECK(result.kernels.size() == given::kernel_count);]])
add_block(extending_1 HEADERS akin/similarity.hpp
          THEN [[CHECK(akin::features(imported["triad"]).at("topdown.retiring") == Approx(0.15));]])
add_block(gpu_2 HEADERS akin/analysis/cluster.hpp
          GIVEN [[const akin::Profile cpu = given::profile(), gpu = given::gpu_profile();]]
          THEN [[CHECK(both.only_cpu.empty()); CHECK(kinds.labels.size() == given::kernel_count);]])
add_block(instrumenting_1 HEADERS akin/scope.hpp
          GIVEN [[const std::string name = "named"; const double flops = 2, bytes = 24;]]
          THEN [[CHECK(given::calls_of("ltimes") == 1); CHECK(given::calls_of("named") == 2);
                 CHECK(given::calls_of("halo") == 1);]])
add_block(portability_1 GIVEN [[given::write_timings();]] THEN [[CHECK(result.applications.size() == 2);]])
add_block(prediction_1 GIVEN "${app} const akin::Profile here = app, there = given::profile(2);"
          THEN [[CHECK(prediction.kernels.size() == given::kernel_count);
                 CHECK(validation.kernels.size() == given::kernel_count);]])
add_block(report_1 GIVEN [[given::run_kernels(); const akin::Profile last_week = akin::snapshot();]]
          THEN [[CHECK_THAT(given::text_of("report.html"), Says("lplustimes"));]])
add_block(suite_1 DEFINITION HEADERS loops.hpp bench.hpp
          THEN [[const Variant variant{{}, [](std::size_t bytes) {
                   return std::shared_ptr<void>{std::calloc(bytes, 1), std::free}; }};
                 Bench bench{variant, 1000}; daxpy(bench); CHECK(bench.checks().at(0).holds);]])
if(TARGET akin::mpi)
  add_block(mpi_1 GIVEN [[MPI_Init(nullptr, nullptr); given::run_kernels();]]
            THEN [[MPI_Finalize(); CHECK(akin::load("app.akin.json").contains("ltimes"));]])
  target_link_libraries(released_blocks PRIVATE akin::mpi)
else()
  akin_skip_test(released_mpi "MPI")
endif()
