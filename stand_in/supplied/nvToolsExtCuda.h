// Where CUDA 12 had this header.
#pragma once

#include <nvtx3/nvToolsExtCuda.h>
