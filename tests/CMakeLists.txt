file(GLOB sources CONFIGURE_DEPENDS *.cpp support/*.cpp)
add_executable(warplens_tests ${sources})
target_include_directories(warplens_tests PRIVATE .)
target_link_libraries(warplens_tests PRIVATE warplens_course Freetype::Freetype GTest::gtest_main X11::X11)
# The tests' own code need not be fast, and compiles in half the time this way.
target_compile_options(warplens_tests PRIVATE -O0)
target_precompile_headers(warplens_tests PRIVATE ${common_headers} <gtest/gtest.h>)
add_dependencies(warplens_tests warplens)

include(GoogleTest)
gtest_discover_tests(warplens_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
