#include "support/assembly.h"

#include "backends/cuda/guarded_ptx.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {

std::string assembly_errors(const LaunchSpec& spec) {
    const auto launch = emulator_launcher().bind(spec);
    const Scratch scratch;
    const std::string file =
        scratch.write("guarded.ptx", gpu::guard(launch->kernel->flat, *launch, gpu::support_code().guards).text);
    const Finished done = Process({"ptxas", "-arch=sm_75", "-O0", file, "-o", scratch / "guarded.cubin"}).wait();
    return done.status == 0 ? "" : "ptxas: " + done.err;
}

}  // namespace warplens::testing
