akin_add_program(transport transport/main.cpp transport/solver.cpp)
# The kernels are in solver.cpp, and the analyses would take long to optimise.
set_source_files_properties(transport/main.cpp PROPERTIES COMPILE_OPTIONS -O1)

# akin_collector stands for the one file of a program that includes <akin/akin.hpp>.
akin_add_program(page_faults page_faults.cpp)
target_link_libraries(page_faults PRIVATE akin_collector)

akin_add_program(unit_test unit_test.cpp)
target_link_libraries(unit_test PRIVATE akin_collector test_main)

add_test(NAME "Example: page_faults" COMMAND page_faults)
add_test(NAME "Example: unit_test" COMMAND unit_test)
# The similarity is 0.02 with small pages. Huge pages leave few faults, and so raise it.
set_tests_properties("Example: page_faults" PROPERTIES PASS_REGULAR_EXPRESSION
                                                       "similarity by page faults: 0\\.[0-7]")
set(sampled_examples "Example: unit_test")

if(TARGET akin_suite)
  set(rivals LTIMES,TRIAD,GEMM,SPMV,SORT,ADI_ROWS)
  add_test(NAME "Example: a part of the suite"
           COMMAND akin_suite --filter ${rivals} --size 400000 --seconds 0.2 -o suite.akin.json)
  add_test(NAME "Example: transport" COMMAND transport suite.akin.json)
  set_tests_properties("Example: a part of the suite" PROPERTIES FIXTURES_SETUP suite)
  set_tests_properties(
    "Example: transport"
    PROPERTIES FIXTURES_REQUIRED suite PASS_REGULAR_EXPRESSION
               "\nltimes +[a-z_]+ +(Apps_LTIMES|Spam_DOT) .*\nltimes by direction +[a-z_]+ ")
  list(APPEND sampled_examples "Example: transport")
endif()
set_tests_properties(${sampled_examples}
                     PROPERTIES SKIP_REGULAR_EXPRESSION "x86-64 code only;built without Zydis"
                                ENVIRONMENT AKIN_BACKEND=sampler)

if(CMAKE_CUDA_COMPILER_LOADED)
  add_subdirectory(cuda)
endif()

# Never built: this tells the linter how to read the tutorial's files.
akin_add_program(tutorial EXCLUDE_FROM_ALL tutorial/main.cpp tutorial/kernels.cpp tutorial/test.cpp)
target_link_libraries(tutorial PRIVATE akin::catch2)
