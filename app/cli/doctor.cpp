#include "cli/commands.h"
#include "cli/print.h"
#include "platform/paths.h"
#include "render/display.h"
#include "ui/windows/desktop_window.h"
#include "ui/windows/offscreen_window.h"

namespace warplens::cli {
namespace {

void say(std::string_view topic, const std::string& state, const std::string& remedy = "") {
    print_out("{:<14}{}\n", topic, state);
    if (!remedy.empty()) print_out("{:<14}{}\n", "", remedy);
}

/// The window stays open, for a test of interop. Null if there is no such OpenGL.
template <class AWindow, class... Details>
std::unique_ptr<ui::Window> report_opengl(std::string_view topic, const Details&... details) try {
    auto window = std::make_unique<AWindow>(Dim3{64, 64}, details...);
    say(topic, ui::Window::renderer());
    return window;
} catch (const SystemError& error) {
    say(topic, fmt::format("none: {}.", message_of(error)));
    return nullptr;
}

void report_interop() {
    const std::string failure = render::Display(true, [] {}).interop_failure();
    if (failure.empty()) return say("Display mode", "interop");
    say("Display mode", fmt::format("gpu-copy: registering an OpenGL buffer failed with {}", failure),
        "Everything works, a little slower. On a hybrid laptop, start with __NV_PRIME_RENDER_OFFLOAD=1 "
        "__GLX_VENDOR_LIBRARY_NAME=nvidia.");
}

}  // namespace

int doctor_command(const Options& options) {
    // Starting CUDA would take longer than the test.
    if (options.tests_opengl)
        return report_opengl<ui::OffscreenWindow>("Offscreen", gpu::Device{.lack = "not looked for"}) ? exit_clean
                                                                                                      : exit_finding;
    say("Compiler", "NVRTC " + nvrtc_version());
    const auto headers = platform::cuda_include_folders();
    say("CUDA headers", headers.empty() ? "not found" : headers.front().string(),
        headers.empty() ? "Only kernels that #include the toolkit's headers need them." : "");
    const gpu::Device device = gpu::find_device();
    say("Driver", device.driver_version == 0 ? "none" : "runs up to CUDA " + device.driver_supports(),
        device.usable() && !device.runs_runtime()
            ? "Kernels run on the GPU. The host lessons model their calls: real ones need driver 580."
            : "");
    if (device.usable()) {
        say("GPU", fmt::format("{}, compute capability {}.{}, {} SMs, {}", device.name, device.major, device.minor,
                               device.multiprocessors, format_bytes(device.memory_bytes)));
        say("Watchdog",
            device.watchdog_seconds > 0 ? "yes: long launches are split, and the longest are not timed" : "none");
        say("Managed", device.shares_managed_memory ? "the host may touch it while a kernel runs"
                                                    : "touching it while a kernel runs is a crash");
        say("Host memory", device.reads_host_memory ? "a kernel can use malloc's here, but not on most machines"
                                                    : "a kernel cannot use malloc's");
    } else {
        say("GPU", "none usable: " + device.lack, device.remedy);
    }
    // Interop is tried only once, since a failure with one context carries over to the next.
    bool tries_interop = device.usable();
    const auto try_interop = [&](const std::unique_ptr<ui::Window>& window) {
        if (window && std::exchange(tries_interop, false)) report_interop();
    };
    try_interop(report_opengl<ui::DesktopWindow>("OpenGL", false));
    try_interop(report_opengl<ui::OffscreenWindow>("Offscreen", device));
    if (!device.usable()) say("Display mode", "emulator", "Every lesson and check works. Only GPU times need a GPU.");
    return exit_clean;
}

}  // namespace warplens::cli
