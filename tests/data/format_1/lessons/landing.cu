__global__ void land(long* sm, long* began, long* ended) {
  if (threadIdx.x > 0)
    return;
  unsigned id;
  long now;
  asm("mov.u32 %0, %%smid;" : "=r"(id));
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  sm[blockIdx.x] = id;
  began[blockIdx.x] = now;
  ended[blockIdx.x] = now + 40000;
}
