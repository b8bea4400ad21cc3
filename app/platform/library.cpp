#include "platform/library.h"

#include <dlfcn.h>

namespace warplens::platform {

Library::Library(const char* file) : handle_(dlopen(file, RTLD_NOW)) {}

void* Library::function(const char* name) const {
    return is_loaded() ? dlsym(handle_, name) : nullptr;
}

}  // namespace warplens::platform
