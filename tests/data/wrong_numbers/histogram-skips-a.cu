#define BINS 26

void histogramOnCpu(const char* text, int n, unsigned int* bins) {
    for (int i = 0; i < n; i++) {
        if (text[i] >= 'a' && text[i] <= 'z') bins[text[i] - 'a']++;
    }
}

// The test of `letter` leaves out every a.
__global__ void count(const char* text, int n, unsigned int* bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    int letter = text[i] - 'a';
    if (letter > 0 && letter < BINS) atomicAdd(&bins[letter], 1);
}
