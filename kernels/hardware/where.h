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
