# The oldest driver that warplens supports, 535, is that of CUDA 12.2, whose nvcc `exec` must take too.
# tests/backends/machines_test.cpp uses this.
name: warplens-old-toolkit
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.2
  - cuda-nvcc-impl
  - cuda-cudart-dev
  - cuda-cccl
  - cuda-driver-dev_linux-64
