cmake_minimum_required(VERSION 3.25)
project(warplens VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

option(WARPLENS_WERROR "Treat compiler warnings as errors" OFF)
option(WARPLENS_TESTS "Build the tests and the benchmark" ON)
option(WARPLENS_UNITY "Compile a layer's files together, which makes a first build quicker" ON)
option(WARPLENS_FUZZ "Instrument the code for libFuzzer, which needs Clang" OFF)
set(WARPLENS_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined or thread")

# Members left out of a braced initialiser take their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow=local -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers)
# GCC then spends less time collecting its own garbage.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=524288>)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${WARPLENS_WERROR})
if(WARPLENS_SANITIZE)
  add_compile_options(-fsanitize=${WARPLENS_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${WARPLENS_SANITIZE})
endif()
if(WARPLENS_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Parsing these takes about half of each file's compile time.
set(common_headers <algorithm> <chrono> <filesystem> <functional> <future> <map> <optional> <set> <variant> <vector> <fmt/format.h>)
# For .ci/lint.
list(TRANSFORM common_headers PREPEND "#include " OUTPUT_VARIABLE common_includes)
list(JOIN common_includes "\n" common_includes)
file(CONFIGURE OUTPUT common_headers.h CONTENT "${common_includes}\n")

# Compiles the files of each of the target's folders as one (a unity build), so that their headers are parsed once.
# Their private names must therefore differ.
function(join_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${WARPLENS_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

include(third_party/dependencies.cmake)
add_subdirectory(app)

# The program looks for these beside itself, wherever the build folder is.
foreach(folder assets kernels shaders stand_in)
  file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${folder}" "${PROJECT_BINARY_DIR}/${folder}" SYMBOLIC)
endforeach()

include(packaging/install.cmake)

if(WARPLENS_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
endif()
