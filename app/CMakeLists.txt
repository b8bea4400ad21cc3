# One library for each folder. A folder's links are all that it may depend on.
function(warplens_folder name)
  file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
  add_library(warplens_${name} STATIC ${sources})
  target_link_libraries(warplens_${name} PUBLIC ${ARGN})
endfunction()

warplens_folder(platform fmt::fmt warplens_nvrtc Iconv::Iconv ${CMAKE_DL_LIBS})
target_include_directories(warplens_platform PUBLIC . ../kernels)
warplens_folder(model warplens_platform)
warplens_folder(system warplens_model Threads::Threads)
warplens_folder(compile warplens_system)
warplens_folder(ptx warplens_model)
warplens_folder(emulator warplens_ptx)
warplens_folder(analysis warplens_model)
warplens_folder(gpu warplens_ptx CUDA::cudart_static)
warplens_folder(host warplens_compile)
warplens_folder(scene warplens_compile tomlplusplus::tomlplusplus PNG::PNG libjpeg-turbo::turbojpeg PkgConfig::exif)
warplens_folder(engine warplens_host warplens_emulator warplens_analysis warplens_gpu warplens_scene)
warplens_folder(lab warplens_engine nlohmann_json::nlohmann_json)

warplens_folder(render warplens_gpu warplens_system glad::glad)
warplens_folder(ui warplens_lab warplens_render glfw imgui::imgui implot::implot)

# Only some folders have loops worth the compiler's best efforts. The rest builds much faster without them.
foreach(name compile ptx host gpu lab render ui)
  target_compile_options(warplens_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
# A fused multiply-add would round differently from the PTX that is being emulated.
target_compile_options(warplens_emulator PRIVATE -ffp-contract=off -fno-math-errno)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(warplens ${cli_sources})
target_link_libraries(warplens PRIVATE warplens_ui CLI11::CLI11)
target_compile_options(warplens PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_definitions(warplens PRIVATE WARPLENS_VERSION="${PROJECT_VERSION}")
