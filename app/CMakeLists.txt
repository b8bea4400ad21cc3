include(layers.cmake)

# One library for each layer, with the packages that it uses. layers.cmake says which layers it may include.
function(warplens_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(warplens_${name} STATIC ${sources})
  list(TRANSFORM ${name}_uses PREPEND warplens_ OUTPUT_VARIABLE used_layers)
  target_link_libraries(warplens_${name} PUBLIC ${used_layers} ${ARGN})
endfunction()

warplens_layer(platform fmt::fmt warplens_nvrtc ${CMAKE_DL_LIBS})
target_include_directories(warplens_platform PUBLIC . ../kernels "${PROJECT_SOURCE_DIR}")
warplens_layer(base Threads::Threads Iconv::Iconv PkgConfig::uchardet)
warplens_layer(core)
warplens_layer(compiler)
warplens_layer(launch)
warplens_layer(analysis)
warplens_layer(backends CUDA::cudart_static)
warplens_layer(model nlohmann_json::nlohmann_json)
warplens_layer(program PkgConfig::blis)
# `exec` compiles the stand-in runtime into each program. Here it is compiled only to be checked.
file(GLOB_RECURSE stand_in_sources CONFIGURE_DEPENDS ../stand_in/*.cpp)
add_library(warplens_stand_in OBJECT ${stand_in_sources})
target_link_libraries(warplens_stand_in PRIVATE CUDA::toolkit)
warplens_layer(timing)
target_sources(warplens_timing PRIVATE ../kernels/cpu/loops.cpp)
warplens_layer(course)
warplens_layer(formats tomlplusplus::tomlplusplus PNG::PNG libjpeg-turbo::jpeg libjpeg-turbo::turbojpeg
               GIF::GIF PkgConfig::exif)
warplens_layer(browser)
target_include_directories(warplens_browser SYSTEM PRIVATE "${httplib_folder}")
warplens_layer(session)
warplens_layer(render glad::glad)
target_include_directories(warplens_render SYSTEM PRIVATE "${egl_folder}")
warplens_layer(ui Freetype::Freetype glfw imgui::imgui implot::implot)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warplens ${cli_sources})
target_link_libraries(warplens PRIVATE warplens_ui CLI11::CLI11)
target_compile_definitions(warplens PRIVATE WARPLENS_VERSION="${PROJECT_VERSION}")

# Only some folders have loops worth the compiler's best efforts. The rest builds much faster without them.
foreach(target warplens_compiler warplens_program warplens_timing warplens_course warplens_formats warplens_session
               warplens_browser warplens_render warplens_ui)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
target_compile_options(warplens PRIVATE $<$<CONFIG:Release>:-Og>)
target_compile_options(warplens_model PRIVATE $<$<CONFIG:Release>:-O2>)
set_source_files_properties(timing/cpu/cpu_loops.cpp ../kernels/cpu/loops.cpp formats/pictures/image_file.cpp
                            formats/pictures/indexed_image.cpp render/framebuffer.cpp
                            PROPERTIES COMPILE_OPTIONS -O3 SKIP_PRECOMPILE_HEADERS ON)
# The server only passes bytes on, and its library takes three times as long to compile with optimisation.
set_source_files_properties(browser/server.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
# A fused multiply-add would round differently from the PTX that is being emulated.
target_compile_options(warplens_backends PRIVATE -ffp-contract=off -fno-math-errno)

# A layer is compiled as one file, so that its headers are parsed, and their templates compiled, only once. Private names
# must therefore differ throughout it. The window goes by folder, since its panels have many sizes of the same name.
set(joined_layers platform base core compiler launch analysis backends model program timing course formats browser session
                  render)
list(TRANSFORM joined_layers PREPEND warplens_)
set_target_properties(${joined_layers} warplens PROPERTIES UNITY_BUILD ${WARPLENS_UNITY} UNITY_BUILD_BATCH_SIZE 0)
join_by_folder(warplens_ui)

# What is compiled in many parts precompiles the common headers, and the one of ours that most of its files include.
target_precompile_headers(warplens_backends PRIVATE ${common_headers} launch/run_result.h)
target_precompile_headers(warplens_ui PRIVATE ${common_headers} ui/views/view.h)
if(NOT WARPLENS_UNITY)
  foreach(target warplens_compiler warplens_analysis warplens_model warplens_program warplens_timing warplens_formats
                 warplens_session warplens)
    target_precompile_headers(${target} PRIVATE ${common_headers})
  endforeach()
endif()
# The emulator's loops are tuned for speed file by file.
file(GLOB_RECURSE emulator_sources backends/emulator/*.cpp)
set_source_files_properties(${emulator_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# BLIS's header defines many short macros.
set_source_files_properties(program/libraries/routines.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB_RECURSE all_sources CONFIGURE_DEPENDS *.cpp *.h)
add_custom_command(
  OUTPUT layers.checked
  COMMAND "${CMAKE_COMMAND}" "-DAPP=${CMAKE_CURRENT_SOURCE_DIR}" -P "${PROJECT_SOURCE_DIR}/scripts/check-layers.cmake"
  COMMAND "${CMAKE_COMMAND}" -E touch layers.checked
  DEPENDS ${all_sources} layers.cmake "${PROJECT_SOURCE_DIR}/scripts/check-layers.cmake"
  COMMENT "Checking includes against the layers"
  VERBATIM)
add_custom_target(warplens_layers DEPENDS layers.checked)
add_dependencies(warplens warplens_layers)
