# Joins akin to the optional packages of the machine that uses it, which need not be the one that
# installed it. Both akin's own build and its installed package read this file.

find_package(Catch2 CONFIG QUIET)
if(TARGET Catch2::Catch2 AND NOT TARGET akin::catch2)
  add_library(akin::catch2 INTERFACE IMPORTED GLOBAL)
  target_link_libraries(akin::catch2 INTERFACE akin::akin Catch2::Catch2)
endif()

find_path(AKIN_PAPI_INCLUDE_DIR papi.h HINTS ${PAPI_ROOT} ENV PAPI_DIR PATH_SUFFIXES include)
find_library(AKIN_PAPI_LIBRARY papi HINTS ${PAPI_ROOT} ENV PAPI_DIR PATH_SUFFIXES lib lib64)
if(AKIN_PAPI_INCLUDE_DIR AND AKIN_PAPI_LIBRARY AND NOT TARGET akin::papi)
  add_library(akin::papi INTERFACE IMPORTED GLOBAL)
  target_sources(akin::papi INTERFACE ${CMAKE_CURRENT_LIST_DIR}/papi_backend.cpp)
  target_include_directories(akin::papi INTERFACE ${AKIN_PAPI_INCLUDE_DIR})
  target_link_libraries(akin::papi INTERFACE akin::akin ${AKIN_PAPI_LIBRARY})
endif()

# CUPTI lies beside the toolkit's other files, or in extras/CUPTI. Its Range Profiler came in 12.6.
find_package(CUDAToolkit QUIET)
if(CUDAToolkit_FOUND AND NOT TARGET akin::cupti)
  set(_akin_cupti_roots ${CUDAToolkit_TARGET_DIR} ${CUDAToolkit_LIBRARY_ROOT}/extras/CUPTI)
  find_path(AKIN_CUPTI_INCLUDE_DIR cupti_range_profiler.h
            HINTS ${CUDAToolkit_INCLUDE_DIRS} ${_akin_cupti_roots} PATH_SUFFIXES include)
  find_library(AKIN_CUPTI_LIBRARY cupti HINTS ${CUDAToolkit_LIBRARY_DIR} ${_akin_cupti_roots}
               PATH_SUFFIXES lib64 lib)
  if(AKIN_CUPTI_INCLUDE_DIR AND AKIN_CUPTI_LIBRARY)
    add_library(akin::cupti INTERFACE IMPORTED GLOBAL)
    target_sources(akin::cupti INTERFACE ${CMAKE_CURRENT_LIST_DIR}/cupti_backend.cpp)
    target_include_directories(akin::cupti INTERFACE ${AKIN_CUPTI_INCLUDE_DIR}
                                                     ${CUDAToolkit_INCLUDE_DIRS})
    target_link_libraries(akin::cupti INTERFACE akin::akin ${AKIN_CUPTI_LIBRARY})
  endif()
endif()

if(NOT TARGET MPI::MPI_CXX)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(TARGET MPI::MPI_CXX AND NOT TARGET akin::mpi)
  add_library(akin::mpi INTERFACE IMPORTED GLOBAL)
  target_link_libraries(akin::mpi INTERFACE akin::akin MPI::MPI_CXX)
endif()

# In a function, as Kokkos sets many variables, and turns a project's extensions off if they are on.
function(_akin_find_kokkos)
  set(CMAKE_CXX_EXTENSIONS OFF)
  if(NOT TARGET Kokkos::kokkos)
    find_package(Kokkos CONFIG QUIET)
  endif()
  if(NOT TARGET Kokkos::kokkos OR TARGET akin::kokkos)
    return()
  endif()
  # Debian's Kokkos 3.4 names a folder that doesn't exist.
  get_target_property(folder Kokkos::kokkos INTERFACE_INCLUDE_DIRECTORIES)
  if(Kokkos_INCLUDE_DIRS AND folder AND NOT EXISTS "${folder}")
    set_target_properties(Kokkos::kokkos PROPERTIES INTERFACE_INCLUDE_DIRECTORIES
                                                    "${Kokkos_INCLUDE_DIRS}")
  endif()
  add_library(akin::kokkos INTERFACE IMPORTED GLOBAL)
  target_link_libraries(akin::kokkos INTERFACE akin::akin Kokkos::kokkos)
endfunction()
_akin_find_kokkos()
