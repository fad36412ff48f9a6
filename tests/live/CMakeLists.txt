# The tests assert on this code's instructions, so it is the same in every kind of build.
add_library(loads STATIC loads.cpp scoped_load.cpp)
target_include_directories(loads PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_source_files_properties(scoped_load.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_compile_features(loads PUBLIC cxx_std_17)
target_compile_options(loads PRIVATE ${akin_warnings} -O2 -g -fno-sanitize=all)
set_target_properties(loads PROPERTIES POSITION_INDEPENDENT_CODE ON)

function(add_library_with_a_scope name kind entry)
  add_library(${name} ${kind} library.cpp)
  target_link_libraries(${name} PRIVATE akin::akin ${ARGN})
  target_compile_definitions(${name} PRIVATE ENTRY=${entry} KERNEL="${name}")
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endfunction()
add_library_with_a_scope(library SHARED run_library)
add_library_with_a_scope(plugin MODULE run_plugin)
add_library_with_a_scope(collecting_plugin MODULE run_plugin akin_collector)

add_library(backend_plugin MODULE backend_plugin.cpp)
target_link_libraries(backend_plugin PRIVATE akin::akin)
# The loader never unloads a library that exports one of GCC's unique symbols.
set_target_properties(backend_plugin PROPERTIES CXX_VISIBILITY_PRESET hidden)

add_library(heap_guard MODULE heap_guard.cpp)
target_compile_options(heap_guard PRIVATE ${akin_warnings} -fno-sanitize=all)

foreach(name host bare_host)
  akin_add_program(${name} host.cpp)
  target_link_libraries(${name} PRIVATE library loads)
  set_target_properties(${name} PROPERTIES CXX_VISIBILITY_PRESET hidden)
endforeach()
target_link_libraries(host PRIVATE akin_collector)

# Debian has fmt as a shared library only, and a sanitizer can't be linked statically.
add_executable(static_host static_host.cpp)
target_include_directories(static_host PRIVATE $<TARGET_PROPERTY:akin::akin,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_features(static_host PRIVATE cxx_std_17)
target_compile_options(static_host PRIVATE ${akin_warnings} -DFMT_HEADER_ONLY -fno-sanitize=all)
target_link_options(static_host PRIVATE -static -pthread -fno-sanitize=all)
add_test(NAME "A statically linked host keeps glibc's fast paths" COMMAND static_host)

# These two programs have a flag that libakin lacks.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize|_GLIBCXX_DEBUG")
  include(CheckLinkerFlag)
  check_linker_flag(CXX -fsanitize=thread AKIN_HAS_TSAN)
  if(AKIN_HAS_TSAN)
    akin_add_program(tsan_host tsan_host.cpp)
    target_link_libraries(tsan_host PRIVATE loads)
    target_compile_options(tsan_host PRIVATE -fsanitize=thread)
    target_link_options(tsan_host PRIVATE -fsanitize=thread)
    add_test(NAME "TSan reports no race in libakin" COMMAND tsan_host)
    # Older runtimes can't start on a kernel that randomises addresses widely.
    set_tests_properties(
      "TSan reports no race in libakin"
      PROPERTIES ENVIRONMENT AKIN_OUTPUT=tsan_host.akin.json
                 SKIP_REGULAR_EXPRESSION "unexpected memory mapping" TIMEOUT 120)
  else()
    akin_skip_test(tsan_host "TSan")
  endif()
  add_test(NAME "A program with _GLIBCXX_DEBUG can't link libakin"
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -DAKIN_COMPILED -D_GLIBCXX_DEBUG
                   -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/debug_host.cpp
                   $<TARGET_FILE:akin_static> -o debug_host)
  set_tests_properties("A program with _GLIBCXX_DEBUG can't link libakin"
                       PROPERTIES PASS_REGULAR_EXPRESSION "abi:GLIBCXX_DEBUG")
endif()

akin_add_test_program(
  live_tests scope_test.cpp thread_test.cpp backend_test.cpp process_test.cpp sampler_test.cpp
  signal_hazard_test.cpp process_hazard_test.cpp hold_test.cpp perf_test.cpp ending_test.cpp
  owner_test.cpp measure_test.cpp empty_scope_test.cpp)
target_link_libraries(live_tests PRIVATE akin_collector loads)
target_compile_definitions(live_tests PRIVATE AKIN_LIVE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(live_tests host bare_host plugin collecting_plugin backend_plugin heap_guard)
akin_discover_tests(live_tests live_tests "~[sampler]~[hazard]~[two-cores]" "")
discover_for_both_sources(live_tests "[sampler],[hazard]")
# The sampler's thread has to wake within a short call, so it needs a core of its own.
discover_for_both_sources(live_tests "[two-cores]" PROCESSORS 2)

if(TARGET Zydis::Zydis AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(live_tests PRIVATE walk_test.cpp emulator_test.cpp long_walk_test.cpp
                                    estimate_test.cpp late_data_test.cpp rewrite_check_test.cpp
                                    pair_check_test.cpp shares_test.cpp)
else()
  akin_skip_test(walk_tests "Zydis on x86-64")
endif()

if(AKIN_HAS_LIBDW)
  target_sources(live_tests PRIVATE hotspot_test.cpp)
else()
  akin_skip_test(hotspot_tests "libdw")
endif()

find_package(OpenMP QUIET)
if(TARGET OpenMP::OpenMP_CXX)
  akin_add_test_program(openmp_tests openmp_test.cpp)
  target_link_libraries(openmp_tests PRIVATE akin_collector loads OpenMP::OpenMP_CXX)
  add_library(openmp_plugin MODULE openmp_plugin.cpp)
  target_link_libraries(openmp_plugin PRIVATE akin::akin loads OpenMP::OpenMP_CXX)
  akin_add_libakin(openmp_libakin SHARED)
  add_library(collecting_openmp_plugin MODULE openmp_plugin.cpp $<TARGET_OBJECTS:akin_collector>)
  target_link_libraries(collecting_openmp_plugin PRIVATE openmp_libakin loads OpenMP::OpenMP_CXX)
  target_compile_definitions(openmp_tests PRIVATE AKIN_LIVE_FOLDER="${CMAKE_CURRENT_BINARY_DIR}"
                                                  AKIN_HAS_LIBDW=$<BOOL:${AKIN_HAS_LIBDW}>)
  add_dependencies(openmp_tests host bare_host openmp_plugin collecting_openmp_plugin)
  # A thread that shares its core can run between the ticks that the signal source depends on.
  discover_for_both_sources(openmp_tests "[openmp]" PROCESSORS 2 ENVIRONMENT_MODIFICATION
                            OMP_WAIT_POLICY=set:active)
else()
  akin_skip_test(openmp_tests "OpenMP")
endif()
