# Each case installs a collector of its own, with only the back ends that it tests.
akin_add_test_program(counter_tests topdown_test.cpp pacing_test.cpp)
target_link_libraries(counter_tests PRIVATE loads)

if(TARGET akin::papi)
  target_sources(counter_tests PRIVATE papi_test.cpp)
  target_include_directories(counter_tests PRIVATE ${AKIN_PAPI_INCLUDE_DIR})
  target_link_libraries(counter_tests PRIVATE ${AKIN_PAPI_LIBRARY})
else()
  akin_skip_test(papi_tests "PAPI")
endif()

find_path(AKIN_PFM_INCLUDE_DIR perfmon/pfmlib.h)
find_library(AKIN_PFM_LIBRARY pfm)
if(AKIN_PFM_INCLUDE_DIR AND AKIN_PFM_LIBRARY AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  target_sources(counter_tests PRIVATE encoding_test.cpp)
  target_include_directories(counter_tests PRIVATE ${AKIN_PFM_INCLUDE_DIR})
  target_link_libraries(counter_tests PRIVATE ${AKIN_PFM_LIBRARY})
else()
  akin_skip_test(encoding_tests "libpfm4 on x86-64")
endif()

akin_discover_tests(counter_tests counter_tests "*" "")
