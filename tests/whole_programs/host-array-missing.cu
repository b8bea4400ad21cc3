#include <cstdio>

int main() {
  float* results = nullptr;
  printf("before\n");
  results[3] = 1;
  printf("after\n");
}
