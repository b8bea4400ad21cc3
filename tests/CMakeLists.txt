file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_executable(warplens_tests ${sources} ${support})
target_include_directories(warplens_tests PRIVATE .)
target_link_libraries(warplens_tests PRIVATE warplens_ui GTest::gtest_main X11::X11)
# The tests' own code need not be fast, and compiles in half the time this way.
target_compile_options(warplens_tests PRIVATE -O0)
target_precompile_headers(warplens_tests PRIVATE ${common_headers} support/launches.h)
# This one parses the window's transcript thousands of times.
set_source_files_properties(support/driver.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_PRECOMPILE_HEADERS ON)
join_by_folder(warplens_tests)
add_dependencies(warplens_tests warplens)

# Without libFuzzer it is only compiled, so that it stays in step with the code.
add_library(warplens_fuzz_targets OBJECT fuzz/parsers.cpp support/noisy_program.cpp support/noisy_tab.cpp)
target_include_directories(warplens_fuzz_targets PRIVATE .)
target_link_libraries(warplens_fuzz_targets PUBLIC warplens_session warplens_browser)
if(WARPLENS_FUZZ)
  add_executable(warplens_fuzz)
  target_link_libraries(warplens_fuzz PRIVATE warplens_fuzz_targets -fsanitize=fuzzer)
endif()

if(NOT WARPLENS_SANITIZE)
  add_test(NAME Installed.WindowOpensEveryLesson COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-install" "${PROJECT_BINARY_DIR}")
endif()

add_test(NAME Web.TabsPagesAndNotebooks COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/web/run" "${PROJECT_BINARY_DIR}")
set_tests_properties(Web.TabsPagesAndNotebooks PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME Run.FetchesMesaOnlyToDrawWithoutOpenGl COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-offscreen" "${PROJECT_BINARY_DIR}")
add_test(NAME Layers.RefuseWrongIncludes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check-layers-test" "${CMAKE_COMMAND}")

include(GoogleTest)
# These measure or use up the whole GPU's memory, so nothing may run beside them.
set(alone "*MonkeyWindow.*/gpu:HardshipOnGpu.*")
# `./run-tests quick` leaves these out.
set(slow_suites *Window* Exec Exec/* Causes LikeCuda ProgramTimes StaleBuilds OrdinaryProgram LikeNvcc SharedMachine Verdict Cores Sessions
  GuardedPtx RandomKernels */Course */RecordedTimes SpeedView Saving Views Estimates TimeCommand Homework Exercises
  RightAnswers SpeedClaims)
list(JOIN slow_suites ".*:" slow)
gtest_discover_tests(warplens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "-${slow}.*:${alone}"
  PROPERTIES TIMEOUT 900 LABELS quick)
gtest_discover_tests(warplens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "${slow}.*-${alone}"
  PROPERTIES TIMEOUT 900)
gtest_discover_tests(warplens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "${alone}"
  PROPERTIES TIMEOUT 900 RUN_SERIAL TRUE)
