# CUB is a template library, so its baselines alone need nvcc.
add_custom_command(
  OUTPUT cub.o
  COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -ccbin "${CMAKE_CXX_COMPILER}" -O2 -Xcompiler -fPIC -c
          -gencode arch=compute_75,code=compute_75 -gencode arch=compute_90,code=compute_90
          "${CMAKE_CURRENT_SOURCE_DIR}/cub.cu" -o cub.o
  DEPENDS cub.cu
  VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warplens_benchmark ${sources} cub.o)
join_by_folder(warplens_benchmark)
target_compile_options(warplens_benchmark PRIVATE -O0)
target_link_libraries(warplens_benchmark PRIVATE warplens_ui)
