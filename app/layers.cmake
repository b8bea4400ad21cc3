# The rules for includes. scripts/check-layers.cmake holds every file of app/ to them, as part of the build.

# From the bottom up. A file may include its own layer and those before it.
set(layers platform base core compiler analysis backends model program timing course formats session render ui cli)

# The same inside ui/. `workspace` stands for the files that lie in ui/ itself, so views and the editor cannot reach it.
set(ui_layers widgets views editor workspace panels shell)

# Headers that only some files may include: a pattern for the header, and one for those files.
set(cuda_headers "^(cuda[a-z_]*\\.h|backends/cuda/(cuda|cuda_backend)\\.h|timing/gpu/.*)$")
set(cuda_users "^(backends/cuda/|timing/|render/interop\\.)")
set(imgui_headers "^(imgui|implot)")
set(imgui_users "^ui/")

set(most_sources_in_a_folder 20)
