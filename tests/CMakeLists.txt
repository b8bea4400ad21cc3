file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(warplens_tests ${sources})
target_include_directories(warplens_tests PRIVATE .)
target_link_libraries(warplens_tests PRIVATE warplens_course Freetype::Freetype GTest::gtest_main X11::X11)
# The tests' own code need not be fast, and compiles in half the time this way.
target_compile_options(warplens_tests PRIVATE -O0)
target_precompile_headers(warplens_tests PRIVATE ${common_headers} <gtest/gtest.h>)
add_dependencies(warplens_tests warplens)

# Without libFuzzer it is only compiled, so that it stays in step with the code.
add_library(warplens_fuzz_targets OBJECT fuzz/parsers.cpp)
target_link_libraries(warplens_fuzz_targets PUBLIC warplens_host warplens_ptx warplens_scene)
if(WARPLENS_FUZZ)
  add_executable(warplens_fuzz)
  target_link_libraries(warplens_fuzz PRIVATE warplens_fuzz_targets -fsanitize=fuzzer)
endif()

if(NOT WARPLENS_SANITIZE)
  add_test(NAME Installed.WindowOpensEveryLesson COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-install" "${PROJECT_BINARY_DIR}")
endif()

include(GoogleTest)
gtest_discover_tests(warplens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)
