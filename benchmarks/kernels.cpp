#include "support.h"
namespace warplens::benchmarks { void kernel_benchmark() {} }
