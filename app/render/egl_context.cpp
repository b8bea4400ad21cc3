#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <algorithm>
#include <array>

#include "base/errors.h"
#include "platform/library.h"
#include "render/context.h"

namespace warplens::render {
namespace {

/// EGL is loaded only now, so that warplens starts on a machine without it.
void* egl_function(const char* name) {
    static const platform::Library library("libEGL.so.1");
    static const auto find = reinterpret_cast<void* (*)(const char*)>(library.function("eglGetProcAddress"));
    if (find == nullptr) throw SystemError(tr("libEGL.so.1 is not installed"));
    return find(name);
}

template <class Function>
Function required(const char* name) {
    void* const address = egl_function(name);
    if (address == nullptr) throw SystemError(tr("EGL has no driver"));
    return reinterpret_cast<Function>(address);
}

struct Egl {
    PFNEGLQUERYDEVICESEXTPROC query_devices = required<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
    PFNEGLQUERYDEVICEATTRIBEXTPROC query_device = required<PFNEGLQUERYDEVICEATTRIBEXTPROC>("eglQueryDeviceAttribEXT");
    PFNEGLQUERYDEVICESTRINGEXTPROC device_text = required<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
    PFNEGLGETPLATFORMDISPLAYEXTPROC display_of = required<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    PFNEGLINITIALIZEPROC initialise = required<PFNEGLINITIALIZEPROC>("eglInitialize");
    PFNEGLTERMINATEPROC terminate = required<PFNEGLTERMINATEPROC>("eglTerminate");
    PFNEGLBINDAPIPROC bind_api = required<PFNEGLBINDAPIPROC>("eglBindAPI");
    PFNEGLCREATECONTEXTPROC create_context = required<PFNEGLCREATECONTEXTPROC>("eglCreateContext");
    PFNEGLMAKECURRENTPROC make_current = required<PFNEGLMAKECURRENTPROC>("eglMakeCurrent");
};

/// The kernels' GPU comes first. Other NVIDIA GPUs come last, since on a cluster they belong to other people's jobs.
std::vector<EGLDeviceEXT> devices_in_order(const Egl& egl, const gpu::Device& kernels_gpu) {
    std::vector<EGLDeviceEXT> devices(64);
    EGLint count = 0;
    egl.query_devices(static_cast<EGLint>(devices.size()), devices.data(), &count);
    devices.resize(count);
    std::ranges::stable_sort(devices, {}, [&](EGLDeviceEXT device) {
        const char* const extensions = egl.device_text(device, EGL_EXTENSIONS);
        if (extensions == nullptr || std::string_view(extensions).find("EGL_NV_device_cuda") == std::string_view::npos)
            return 1;
        EGLAttrib ordinal = -1;
        if (kernels_gpu.usable()) egl.query_device(device, EGL_CUDA_DEVICE_NV, &ordinal);
        return ordinal == kernels_gpu.ordinal ? 0 : 2;
    });
    return devices;
}

class EglContext final : public Context {
public:
    explicit EglContext(const gpu::Device& kernels_gpu) {
        constexpr std::array<EGLint, 7> version{
            EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
        for (EGLDeviceEXT device : devices_in_order(egl_, kernels_gpu)) {
            display_ = egl_.display_of(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
            if (egl_.initialise(display_, nullptr, nullptr) == EGL_FALSE) continue;
            egl_.bind_api(EGL_OPENGL_API);
            EGLContext context = egl_.create_context(display_, nullptr, nullptr, version.data());
            if (context != nullptr && egl_.make_current(display_, nullptr, nullptr, context) == EGL_TRUE) return;
            egl_.terminate(display_);
        }
        throw SystemError(tr("EGL has no device with OpenGL 3.3"));
    }
    ~EglContext() override {
        egl_.make_current(display_, nullptr, nullptr, nullptr);
        egl_.terminate(display_);
    }
    EglContext(const EglContext&) = delete;
    EglContext& operator=(const EglContext&) = delete;

    [[nodiscard]] void* function(const char* name) const override { return egl_function(name); }

private:
    Egl egl_;
    EGLDisplay display_ = nullptr;
};

}  // namespace

std::unique_ptr<Context> egl_context(const gpu::Device& device) {
    return std::make_unique<EglContext>(device);
}

}  // namespace warplens::render
