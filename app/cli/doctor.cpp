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

/// Returns whether it has OpenGL. It also tries interop, if the device is usable.
bool report_opengl(std::string_view topic, const std::function<std::unique_ptr<ui::Window>()>& open,
                   const gpu::Device& device) {
    try {
        const std::unique_ptr<ui::Window> window = open();
        say(topic, ui::Window::renderer());
        if (!device.usable()) return true;
        const std::string failure = render::Display(true, [] {}).interop_failure();
        if (failure.empty()) {
            say("Display mode", "interop");
        } else {
            say("Display mode", fmt::format("gpu-copy: registering an OpenGL buffer failed with {}", failure),
                "Everything works, a little slower. On a hybrid laptop, start with __NV_PRIME_RENDER_OFFLOAD=1 "
                "__GLX_VENDOR_LIBRARY_NAME=nvidia.");
        }
        return true;
    } catch (const SystemError& error) {
        say(topic, fmt::format("none: {}.", message_of(error)));
        return false;
    }
}

}  // namespace

int doctor_command(const Options& options) {
    const auto report_offscreen = [](const gpu::Device& device, const gpu::Device& for_interop) {
        return report_opengl(
            "Offscreen", [&] { return std::make_unique<ui::OffscreenWindow>(Dim3{64, 64}, device); }, for_interop);
    };
    const gpu::Device no_gpu{.lack = "not looked for"};
    // Starting CUDA would take longer than the test.
    if (options.tests_opengl) return report_offscreen(no_gpu, no_gpu) ? exit_clean : exit_finding;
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
    const bool has_display =
        report_opengl("OpenGL", [] { return std::make_unique<ui::DesktopWindow>(Dim3{64, 64}, false); }, device);
    // Interop is tried only once, since a failure with one context carries over to the next.
    report_offscreen(device, has_display ? no_gpu : device);
    if (!device.usable()) say("Display mode", "emulator", "Every lesson and check works. Only GPU times need a GPU.");
    return exit_clean;
}

}  // namespace warplens::cli
