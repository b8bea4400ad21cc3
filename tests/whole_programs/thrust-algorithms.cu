#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cstdio>

struct IsOdd {
  __device__ bool operator()(int x) const { return x % 2 != 0; }
};

int main() {
  thrust::host_vector<int> host(500);
  for (int i = 0; i < 500; ++i) host[i] = i * 7919 % 1009;
  thrust::device_vector<int> values = host, odd(500), sums(500);
  thrust::sort(values.begin(), values.end());
  odd.erase(thrust::copy_if(values.begin(), values.end(), odd.begin(), IsOdd()), odd.end());
  thrust::exclusive_scan(values.begin(), values.end(), sums.begin());
  int largest = *thrust::max_element(odd.begin(), odd.end());
  printf("%d %zu %d %d\n", (int)values[250], odd.size(), (int)sums[499], largest);
}
