# Builds the source folder that this file lies in:
#   rattler-build build --recipe tools/packaging/conda --channel conda-forge --output-dir build-conda
# conda-forge has no Zydis, so the build fetches it and the package holds it.
# The variable AKIN_CMAKE_ARGS may hold further options for CMake.
context:
  version: 0.1.0

package:
  name: akin
  version: ${{ version }}

source:
  path: ../../..

build:
  number: 0
  skip: not linux
  script:
    - cmake -S . -B build-package -G Ninja ${CMAKE_ARGS} -DCMAKE_BUILD_TYPE=Release
      -DCMAKE_INSTALL_PREFIX="${PREFIX}" -DCMAKE_INSTALL_LIBDIR=lib -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF
      -DAKIN_FETCH_ZYDIS=ON -DCMAKE_DISABLE_FIND_PACKAGE_zydis=ON -DCMAKE_DISABLE_FIND_PACKAGE_CUDAToolkit=ON
      -DCMAKE_DISABLE_FIND_PACKAGE_Kokkos=ON -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON -DAKIN_PAPI_LIBRARY=
      ${{ env.get("AKIN_CMAKE_ARGS", default="") }}
    - cmake --build build-package --parallel "${CPU_COUNT}"
    - cmake --install build-package

requirements:
  build:
    - ${{ compiler('c') }}
    - ${{ compiler('cxx') }}
    - ${{ stdlib('c') }}
    - cmake >=3.22
    - git
    - ninja
  host:
    - cli11 >=2
    - eigen >=3.3.7
    - elfutils
    - fmt >=8.1
    - libgomp
    - nlohmann_json >=3.9.1
  run:
    # akin's headers include theirs.
    - ${{ pin_compatible('eigen', upper_bound='x') }}
    - ${{ pin_compatible('nlohmann_json', upper_bound='x') }}
  run_exports:
    - ${{ pin_subpackage('akin', upper_bound='x.x.x') }}

tests:
  - package_contents:
      bin: [akin, akin-suite]
      include: [akin/akin.hpp]
      files: [lib/libakin.so, lib/libakin-kokkos.so, lib/libakin-preload.so, lib/pkgconfig/akin.pc, share/cmake/akin/akinConfig.cmake]
  - script:
      - akin-suite --filter TRIAD,SORT --seconds 0.2 -o suite.akin.json
      - akin show suite.akin.json

about:
  summary: Tells whether two kernels use the machine the same way
  license: MIT
  license_file: LICENSE
