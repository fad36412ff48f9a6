set(sources model_test.cpp analysis_test.cpp cluster_test.cpp profile_file_test.cpp
            caliper_test.cpp formula_test.cpp derive_test.cpp merge_test.cpp ncu_test.cpp
            join_test.cpp matrix_test.cpp choose_k_test.cpp coverage_test.cpp size_test.cpp
            table_test.cpp table_meaning_test.cpp diff_test.cpp ranks_test.cpp launcher_test.cpp
            predict_test.cpp portability_test.cpp released_formats_test.cpp fuzz_case_test.cpp
            limit_test.cpp waiting_test.cpp feature_set_test.cpp
            presence_test.cpp missing_time_test.cpp raw_events_test.cpp perf_stat_test.cpp
            cpu_tools_test.cpp ncu_gui_test.cpp gpu_tools_test.cpp portability_tables_test.cpp
            caliper_profiles_test.cpp caliper_experiments_test.cpp hotspot_sums_test.cpp
            whole_run_test.cpp)
if(TARGET akin_command)
  list(APPEND sources command_test.cpp limits_test.cpp run_test.cpp)
endif()

akin_add_test_program(offline_tests ${sources})
akin_discover_tests(offline_tests offline_tests "*" "")
target_compile_definitions(offline_tests PRIVATE AKIN_TESTS="${PROJECT_SOURCE_DIR}/tests")

if(TARGET akin_command)
  add_dependencies(offline_tests akin_command)
  target_compile_definitions(offline_tests PRIVATE AKIN_COMMAND="$<TARGET_FILE:akin_command>")

  set(name "Each signal reaches the program of akin run once")
  add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/signal_check.py
                                $<TARGET_FILE:akin_command>)
  set_tests_properties(${name} PROPERTIES LABELS offline_tests TIMEOUT 120)

  set(name "The command uses public calls, and the library names none of its flags")
  add_test(NAME ${name} COMMAND python3 -B ${PROJECT_SOURCE_DIR}/tests/package/check_command.py)
  set_tests_properties(${name} PROPERTIES LABELS offline_tests)
endif()
if(TARGET akin_command AND TARGET akin_suite)
  add_dependencies(offline_tests akin_suite)
  target_sources(offline_tests PRIVATE suite_test.cpp)
  target_compile_definitions(offline_tests PRIVATE AKIN_SUITE="$<TARGET_FILE:akin_suite>")
endif()

akin_add_program(aligned_host aligned_host.cpp)
target_compile_options(aligned_host PRIVATE -O0)
add_test(NAME "A host may align Eigen's memory as it likes" COMMAND aligned_host)
set_tests_properties("A host may align Eigen's memory as it likes" PROPERTIES LABELS offline_tests)
