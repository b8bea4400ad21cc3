// The timers of Windows, and no more of it.
#pragma once

#include <time.h>
#include <unistd.h>

typedef int BOOL;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int DWORD, UINT;
typedef int LONG;
typedef long long LONGLONG;
typedef unsigned long long ULONGLONG;

#define TRUE 1
#define FALSE 0

typedef union {
    struct {
        DWORD LowPart;
        LONG HighPart;
    };
    LONGLONG QuadPart;
} LARGE_INTEGER;

static inline BOOL QueryPerformanceFrequency(LARGE_INTEGER* ticks) {
    ticks->QuadPart = 1000000000;
    return TRUE;
}

static inline BOOL QueryPerformanceCounter(LARGE_INTEGER* ticks) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    ticks->QuadPart = now.tv_sec * 1000000000LL + now.tv_nsec;
    return TRUE;
}

static inline ULONGLONG GetTickCount64(void) {
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    return ticks.QuadPart / 1000000;
}

#define GetTickCount() ((DWORD)GetTickCount64())
#define timeGetTime GetTickCount
#define Sleep(milliseconds) usleep(1000 * (milliseconds))
