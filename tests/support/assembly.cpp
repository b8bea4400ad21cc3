#include "support/assembly.h"

#include "gpu/guarded_ptx.h"
#include "support/launches.h"
#include "support/programs.h"

namespace warplens::testing {

std::string assembly_errors(const Scene& scene, Build build) {
    const auto prepared = emulator_engine().workshop().prepare(scene, build);
    const Scratch scratch;
    const std::string file =
        scratch.write("guarded.ptx", gpu::guard(*prepared->built->kernel, prepared->job, support_code().guards).text);
    const Finished done = Process({"ptxas", "-arch=sm_75", "-O0", file, "-o", scratch / "guarded.cubin"}).wait();
    return done.status == 0 ? "" : "ptxas: " + done.err;
}

}  // namespace warplens::testing
