// What a program gets in Visual Studio without asking. See docs/programs.md.
#pragma once

#include <strings.h>

#include <algorithm>
#include <cassert>
#include <cctype>
#include <cerrno>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <limits>
#include <memory>
#include <stdexcept>
#include <string>

#define __int64 long long
#define __int32 int
#define __forceinline inline
#define _countof(array) (sizeof(array) / sizeof((array)[0]))
#define _stricmp strcasecmp
#define _strdup strdup
#define _snprintf snprintf
#define printf_s printf
#define fprintf_s fprintf
// The sizes that follow a %s are left over, which does no harm where that is the last of the format.
#define scanf_s scanf
#define sscanf_s sscanf
#define fscanf_s fscanf

using errno_t = int;

inline errno_t fopen_s(FILE** file, const char* name, const char* mode) {
    *file = fopen(name, mode);
    return *file == nullptr ? errno : 0;
}

template <class... Values>
int sprintf_s(char* text, size_t room, const char* format, Values... values) {
    return snprintf(text, room, format, values...);
}

template <size_t Room, class... Values>
int sprintf_s(char (&text)[Room], const char* format, Values... values) {
    return snprintf(text, Room, format, values...);
}

inline errno_t strcpy_s(char* to, size_t room, const char* from) {
    return static_cast<size_t>(snprintf(to, room, "%s", from)) < room ? 0 : ERANGE;
}

inline errno_t strcat_s(char* to, size_t room, const char* from) {
    return strcpy_s(to + strlen(to), room - strlen(to), from);
}

template <size_t Room>
errno_t strcpy_s(char (&to)[Room], const char* from) {
    return strcpy_s(to, Room, from);
}

template <size_t Room>
errno_t strcat_s(char (&to)[Room], const char* from) {
    return strcat_s(to, Room, from);
}

inline errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
    if (bytes > room) return ERANGE;
    memcpy(to, from, bytes);
    return 0;
}

// The build gives `void main` another name, and a main that calls one of these.
inline void warplens_start(void (*start)(), int /*count*/, char** /*words*/) {
    start();
}

template <class Words>
void warplens_start(void (*start)(int, Words), int count, char** words) {
    start(count, (Words)words);
}

// Programs flush the host's tiniest floats to zero for speed. Here they are kept.
#define _DN_SAVE 0x00000000
#define _DN_FLUSH 0x01000000
#define _MCW_DN 0x03000000
inline int _controlfp_s(unsigned* current, unsigned /*wanted*/, unsigned /*mask*/) {
    if (current != nullptr) *current = _DN_SAVE;
    return 0;
}
