#include <cstdio>

int main() {
  const int n = 16;
  float* host = (float*)malloc(n * sizeof(float));
  for (int i = 0; i <= n; ++i) host[i] = i;
  free(host);
}
