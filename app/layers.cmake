# The rules for includes. scripts/check-layers.cmake holds every file of app/ to them, as part of the build.

# From the bottom up. A file may include its own layer, and those that its layer uses, which all come before it.
set(layers platform base core compiler launch analysis backends model program timing course formats browser session render ui cli)
set(base_uses platform)
set(core_uses platform base)
set(compiler_uses platform base core)
set(launch_uses platform base core compiler)
set(analysis_uses platform base core compiler launch)
set(backends_uses platform base core compiler launch analysis)
set(model_uses platform base core compiler launch analysis backends)
set(program_uses platform base core compiler launch analysis backends model)
set(timing_uses platform base core compiler launch analysis backends model program)
set(course_uses core compiler launch analysis backends model program timing)
set(formats_uses platform base core compiler launch backends program course)
set(browser_uses platform base core formats)
set(session_uses platform base core compiler launch analysis backends program timing course formats)
set(render_uses platform base core launch backends session)
set(ui_uses platform base core compiler launch analysis model program timing formats browser session render)
set(cli_uses platform base core launch analysis backends model program timing course formats browser session render ui)

# Inside ui/, a file may include its own folder and those before it.
# `workspace` stands for the files that lie in ui/ itself, so views and the editor cannot reach it.
set(ui_layers widgets windows views editor workspace panels shell)

# Headers that only some files may include: a pattern for the header, and one for those files.
set(cuda_headers "^(cuda[a-z_]*\\.h|backends/cuda/(cuda|cuda_backend)\\.h|timing/gpu/.*)$")
set(cuda_users "^(backends/cuda/|timing/|render/interop\\.)")
set(imgui_headers "^(imgui|implot)")
set(imgui_users "^ui/")

set(most_sources_in_a_folder 20)
