# `cmake --install` and CPack both make one folder that can be moved anywhere.
target_link_options(warplens PRIVATE "LINKER:-rpath,$ORIGIN/../lib/warplens")
install(TARGETS warplens RUNTIME DESTINATION bin)
install(DIRECTORY assets kernels notebook shaders stand_in DESTINATION share/warplens
        REGEX "/(\\.[^/]*|__pycache__)$" EXCLUDE)
install(FILES README.md DESTINATION share/doc/warplens)
install(DIRECTORY docs DESTINATION share/doc/warplens)
install(FILES third_party/README.md DESTINATION share/doc/warplens/licences)
install(FILES packaging/warplens.desktop DESTINATION share/applications)
install(FILES packaging/warplens.svg DESTINATION share/icons/hicolor/scalable/apps)

# The environment that the libraries and fonts came from.
file(REAL_PATH "${imgui_DIR}/../../.." environment)
install(CODE "set(program [[$<TARGET_FILE:warplens>]])\nset(environment [[${environment}]])\nset(nm [[${CMAKE_NM}]])")
list(GET CUDAToolkit_INCLUDE_DIRS 0 toolkit_headers)
install(CODE "set(toolkit_headers [[${toolkit_headers}]])")
install(SCRIPT packaging/bundle.cmake)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "warplens-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
