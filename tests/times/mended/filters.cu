// Filters for signals and pictures.
#define RADIUS 7
#define TAPS (2 * RADIUS + 1)

__constant__ float coeff[TAPS];

__global__ void conv1dGlobal(float* in, float* mask, float* out, int maskWidth, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float result = 0;
    int start = i - maskWidth / 2;
    for (int j = 0; j < maskWidth; j++) {
        if (start + j >= 0 && start + j < n) {
            result += in[start + j] * mask[j];
        }
    }
    out[i] = result;
}

__global__ void conv1dConstant(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float result = 0;
    for (int j = -RADIUS; j <= RADIUS; j++) {
        if (i + j >= 0 && i + j < n) result += in[i + j] * coeff[j + RADIUS];
    }
    out[i] = result;
}

// Needs blockDim.x + 2 * RADIUS floats of shared memory.
__global__ void conv1dHalo(const float* in, float* out, int n) {
    extern __shared__ float window[];
    int t = threadIdx.x, size = blockDim.x;
    int i = blockIdx.x * size + t;
    window[t + RADIUS] = i < n ? in[i] : 0.0f;
    if (t < RADIUS) {
        window[t] = (i >= RADIUS && i - RADIUS < n) ? in[i - RADIUS] : 0.0f;
        window[t + RADIUS + size] = (i + size < n) ? in[i + size] : 0.0f;
    }
    __syncthreads();
    float result = 0;
    for (int j = 0; j < TAPS; j++) result += window[t + j] * coeff[j];
    if (i < n) out[i] = result;
}

__global__ void rgbToGrey(const unsigned char* rgb, unsigned char* grey, int width, int height) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < width && row < height) {
        int p = row * width + col;
        unsigned char r = rgb[3 * p], g = rgb[3 * p + 1], b = rgb[3 * p + 2];
        grey[p] = (unsigned char)(0.299f * r + 0.587f * g + 0.114f * b);
    }
}

__global__ void sobel(const unsigned char* img, unsigned char* edges, int w, int h) {
    int x = threadIdx.x + blockIdx.x * blockDim.x;
    int y = threadIdx.y + blockIdx.y * blockDim.y;
    if (x < 1 || y < 1 || x >= w - 1 || y >= h - 1) return;
    int p = y * w + x;
    int gx = img[p - w + 1] + 2 * img[p + 1] + img[p + w + 1] - img[p - w - 1] - 2 * img[p - 1] - img[p + w - 1];
    int gy = img[p + w - 1] + 2 * img[p + w] + img[p + w + 1] - img[p - w - 1] - 2 * img[p - w] - img[p - w + 1];
    float strength = sqrtf((float)(gx * gx + gy * gy));
    edges[p] = strength > 255.0f ? 255 : (unsigned char)strength;
}
