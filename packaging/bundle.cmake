# Runs at install time. Copies the libraries and fonts that `program` takes from `environment`, with their licences.
cmake_policy(VERSION 3.25...4.3)
set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")

# NVRTC opens this by name at run time.
file(GLOB opened "${environment}/lib/libnvrtc-builtins.so.[0-9][0-9].[0-9]")
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${program}"
  LIBRARIES ${opened}
  DIRECTORIES "${environment}/lib"
  # OpenGL must be the system's, to match its graphics driver, and is loaded only for drawing. X11 comes with it.
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv|GL|SDL2-2.0|vulkan)\\.so"
  RESOLVED_DEPENDENCIES_VAR libraries
  CONFLICTING_DEPENDENCIES_PREFIX twice)
foreach(name IN LISTS twice_FILENAMES)
  list(APPEND libraries "${environment}/lib/${name}")
endforeach()

# A folder of our own, so that installing into /usr/local puts nothing in another program's way.
set(bundled "")
file(MAKE_DIRECTORY "${root}/lib/warplens")
foreach(library IN LISTS libraries opened)
  cmake_path(GET library FILENAME name)
  file(COPY_FILE "${library}" "${root}/lib/warplens/${name}")
  list(APPEND bundled "${name}")
endforeach()

# conda-forge's Dear ImGui links libGL, SDL and Vulkan, for back ends that warplens never calls. In the copy their
# functions become abort, or else no command would start on a server without libGL.
set(imgui "${root}/lib/warplens/libimgui.so")
execute_process(COMMAND "${nm}" --dynamic --undefined-only --format=just-symbols "${imgui}"
                OUTPUT_VARIABLE imports COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "\n(gl[A-Z]|SDL_|vk[A-Z])[^\n]*" imports "\n${imports}")
list(JOIN imports " abort" renames)
string(STRIP "${renames}" renames)
file(WRITE "${imgui}.renames" "${renames} abort\n")
execute_process(COMMAND "${environment}/bin/patchelf" --rename-dynamic-symbols "${imgui}.renames" "${imgui}"
                COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${environment}/bin/patchelf" --remove-needed libGL.so.1 --remove-needed libSDL2-2.0.so.0
                        --remove-needed libvulkan.so.1 "${imgui}" COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${imgui}.renames")

# The environment's compiler adds its own folder to the search path, which this drops.
file(RPATH_SET FILE "${root}/bin/warplens" NEW_RPATH "$ORIGIN/../lib/warplens")

foreach(font OpenSans-Regular.ttf OpenSans-SemiBold.ttf SourceCodePro-Medium.ttf NotoSansCJKkr-VF.ttf)
  file(INSTALL "${environment}/fonts/${font}" DESTINATION "${root}/share/warplens/fonts")
  list(APPEND bundled "${font}")
endforeach()

# The device headers that NVIDIA's licence lets us hand on (its Attachment A), and CCCL, which is open source.
set(headers "${root}/share/warplens/include")
file(GLOB device_headers "${toolkit_headers}/cuda_[bf][fp]*[0-9].h*" "${toolkit_headers}/cuda_awbarrier*.h"
     "${toolkit_headers}/cuda_pipeline*.h")
foreach(name cuComplex.h device_types.h vector_functions.h vector_types.h)
  list(APPEND device_headers "${toolkit_headers}/${name}")
endforeach()
file(COPY ${device_headers} DESTINATION "${headers}")
file(COPY "${toolkit_headers}/crt/host_defines.h" DESTINATION "${headers}/crt")
file(COPY "${toolkit_headers}/cccl" DESTINATION "${headers}")
# Cooperative groups are not among those, so ours stand in.
file(RENAME "${root}/share/warplens/kernels/support/cooperative_groups.h" "${headers}/cooperative_groups.h")
file(WRITE "${headers}/cooperative_groups/reduce.h" "#include <cooperative_groups.h>\n")

# A package's licence goes along if one of its files does, or if it is compiled in.
list(APPEND bundled CLI.hpp httplib.h json.hpp toml.h glad.h libcudart_static.a cuda_fp16.h block_reduce.cuh)
list(JOIN bundled "|" any_file)
string(REGEX REPLACE "[.+]" "\\\\\\0" any_file "${any_file}")
set(licences "${root}/share/doc/warplens/licences")
file(WRITE "${licences}/packages.txt" "")
file(GLOB packages "${environment}/conda-meta/*.json")

# Sets `result` to the folder in which the package cache keeps a package's licence texts and recipe.
function(info_of name result)
  file(GLOB record "${environment}/conda-meta/${name}-[0-9]*.json")
  file(READ "${record}" record)
  string(JSON folder GET "${record}" extracted_package_dir)
  set(${result} "${folder}/info" PARENT_SCOPE)
endfunction()

foreach(package IN LISTS packages)
  file(STRINGS "${package}" used REGEX "/(${any_file})\"" LIMIT_COUNT 1)
  if(NOT used OR package MATCHES "-devel_")
    continue()
  endif()
  file(READ "${package}" record)
  foreach(key name version license)
    string(JSON ${key} GET "${record}" ${key})
  endforeach()
  file(APPEND "${licences}/packages.txt" "${name} ${version}: ${license}\n")

  # Three packages leave their texts to others.
  info_of(${name} info)
  set(texts "${info}/licenses/")
  if(name STREQUAL "libfreetype6")
    info_of(freetype info)
    set(texts "${info}/licenses/docs/")
  elseif(name MATCHES "^lib(gcc|stdcxx)$")
    info_of(binutils_impl_linux-64 info)
    set(texts "${info}/licenses/COPYING3" "${environment}/share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION")
  endif()
  if(NOT IS_DIRECTORY "${info}/licenses")
    message(WARNING "The package cache has lost the licence of ${name}. Before you hand this on, delete .env and build again")
    continue()
  endif()
  file(COPY ${texts} DESTINATION "${licences}/${name}")

  # These licences ask that the source be available. The recipe names the release, and holds the patches.
  if(license MATCHES "GPL|MPL" AND NOT license MATCHES "FTL")
    info_of(${name} info)
    file(COPY "${info}/recipe" DESTINATION "${licences}/${name}")
  endif()
endforeach()
