if(NOT TARGET akin::mpi OR NOT TARGET akin_command)
  akin_skip_test(mpi_tests "MPI (Debian: libopenmpi-dev) and the command")
  return()
endif()

akin_add_program(mpi_program program.cpp)
target_link_libraries(mpi_program PRIVATE akin::mpi akin_collector)
target_compile_options(mpi_program PRIVATE -O0)

set(name "Four MPI ranks give one profile, by reduce, by their files and by akin run")
add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/check.py $<TARGET_FILE:akin_command>
                              ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:mpi_program>)
set_tests_properties(${name} PROPERTIES LABELS mpi PROCESSORS 2 TIMEOUT 120)

if(NOT TARGET unmodified_tests)
  akin_skip_test(unmodified_mpi_tests "Zydis and libdw, on x86-64")
  return()
endif()

add_executable(unmodified_mpi_program unmodified.cpp)
target_link_libraries(unmodified_mpi_program PRIVATE akin::mpi)
target_compile_options(unmodified_mpi_program PRIVATE ${akin_warnings} -O1 -fno-sanitize=all)
target_link_options(unmodified_mpi_program PRIVATE -fno-sanitize=all)

set(name "A waiting rank of an unmodified program is kept, with the launcher inside or outside")
add_test(NAME ${name} COMMAND python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/unmodified.py $<TARGET_FILE:akin_command>
                              ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:unmodified_mpi_program>)
set_tests_properties(${name} PROPERTIES LABELS mpi PROCESSORS 2 TIMEOUT 120)
