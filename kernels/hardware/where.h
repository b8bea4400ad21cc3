#pragma once

__device__ unsigned sm_id() {
  unsigned id;
  asm("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

__device__ long nanoseconds() {
  long time;
  asm volatile("mov.u64 %0, %%globaltimer;"
               : "=l"(time));
  return time;
}

// Notes on which SM it ran, and when.
__device__ void work_and_note(long& sm, long& began,
                              long& ended) {
  long start = nanoseconds();
  while (nanoseconds() - start < 20000) {
  }
  sm = sm_id();
  began = start;
  ended = nanoseconds();
}
