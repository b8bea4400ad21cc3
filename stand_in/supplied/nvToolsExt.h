// Where CUDA 12 had this header. Its marks are for a profiler, and do nothing without one.
#pragma once

#include <nvtx3/nvToolsExt.h>
