#include <cstdio>
#include <map>
#include <string>

#include "base/errors.h"
#include "support.h"

int main(int argc, char** argv) {
    using namespace warplens::benchmarks;
    try {
        const std::map<std::string, void (*)()> benchmarks{
            {"emulator", emulator_benchmark},    {"sizes", size_benchmark},
            {"window", window_benchmark},        {"kernels", kernel_benchmark},
            {"algorithms", algorithm_benchmark}, {"programs", program_benchmark},
            {"estimates", estimate_benchmark},   {"stops", stop_benchmark}};
        const auto chosen = benchmarks.find(argc > 1 ? argv[1] : "window");
        if (chosen == benchmarks.end())
            throw warplens::InputError(
                "choose among emulator, sizes, window, kernels, algorithms, programs, estimates and stops");
        chosen->second();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 2;
    }
}
