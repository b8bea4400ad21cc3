# Runs at install time. Copies the libraries and fonts that `program` takes from `environment`, with their licences.
cmake_policy(VERSION 3.25...4.3)
set(root "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")

# These two are opened by name at run time: by NVRTC, and by the SDL2 that conda-forge's Dear ImGui links.
file(GLOB opened "${environment}/lib/libnvrtc-builtins.so.[0-9][0-9].[0-9]" "${environment}/lib/libSDL3.so.0")
file(GET_RUNTIME_DEPENDENCIES
  EXECUTABLES "${program}"
  LIBRARIES ${opened}
  DIRECTORIES "${environment}/lib"
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)\\.so"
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
# The environment's compiler adds its own folder to the search path, which this drops.
file(RPATH_SET FILE "${root}/bin/warplens" NEW_RPATH "$ORIGIN/../lib/warplens")

foreach(font OpenSans-Regular.ttf OpenSans-SemiBold.ttf SourceCodePro-Medium.ttf NotoSansCJKkr-VF.ttf)
  file(INSTALL "${environment}/fonts/${font}" DESTINATION "${root}/share/warplens/fonts")
  list(APPEND bundled "${font}")
endforeach()

# A package's licence goes along if one of its files does, or if it is compiled in.
list(APPEND bundled CLI.hpp json.hpp toml.h glad.h libcudart_static.a)
list(JOIN bundled "|" any_file)
string(REGEX REPLACE "[.+]" "\\\\\\0" any_file "${any_file}")
set(licences "${root}/share/doc/warplens/licences")
file(WRITE "${licences}/packages.txt" "")
file(GLOB packages "${environment}/conda-meta/*.json")
foreach(package IN LISTS packages)
  file(STRINGS "${package}" used REGEX "/(${any_file})\"" LIMIT_COUNT 1)
  if(NOT used)
    continue()
  endif()
  file(READ "${package}" record)
  foreach(key name version license extracted_package_dir)
    string(JSON ${key} ERROR_VARIABLE absent GET "${record}" ${key})
  endforeach()
  file(APPEND "${licences}/packages.txt" "${name} ${version}: ${license}\n")
  if(IS_DIRECTORY "${extracted_package_dir}/info/licenses")
    file(COPY "${extracted_package_dir}/info/licenses/" DESTINATION "${licences}/${name}")
  else()
    message(STATUS "The package cache has no licence text for ${name}; packages.txt names its licence")
  endif()
endforeach()
