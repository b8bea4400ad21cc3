// Convolutions and other filters for pictures.
#define R 2
#define SIDE (2 * R + 1)

__constant__ float weights[SIDE * SIDE];

__global__ void conv2dBasic(const float* in, const float* filter, float* out, int radius, int width, int height) {
    int outCol = blockIdx.x * blockDim.x + threadIdx.x;
    int outRow = blockIdx.y * blockDim.y + threadIdx.y;
    if (outCol >= width || outRow >= height) return;
    int side = 2 * radius + 1;
    float acc = 0.0f;
    for (int i = 0; i < side; i++) {
        for (int j = 0; j < side; j++) {
            int r = outRow + i - radius, c = outCol + j - radius;
            if (r >= 0 && r < height && c >= 0 && c < width) acc += filter[i * side + j] * in[r * width + c];
        }
    }
    out[outRow * width + outCol] = acc;
}

// The block is as large as the input tile, so the threads on its rim only load.
__global__ void conv2dTiled(const float* in, float* out, int width, int height) {
    __shared__ float tile[32][32];
    int tx = threadIdx.x, ty = threadIdx.y;
    int innerW = blockDim.x - 2 * R, innerH = blockDim.y - 2 * R;
    int col = (int)blockIdx.x * innerW + tx - R;
    int row = (int)blockIdx.y * innerH + ty - R;
    bool inside = row >= 0 && row < height && col >= 0 && col < width;
    tile[ty][tx] = inside ? in[row * width + col] : 0.0f;
    __syncthreads();
    if (inside && tx >= R && tx < innerW + R && ty >= R && ty < innerH + R) {
        float acc = 0.0f;
        for (int i = 0; i < SIDE; i++)
            for (int j = 0; j < SIDE; j++) acc += weights[i * SIDE + j] * tile[ty + i - R][tx + j - R];
        out[row * width + col] = acc;
    }
}

__global__ void boxBlurRgb(unsigned char* src, unsigned char* dst, int w, int h, int reach) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < w && y < h) {
        for (int channel = 0; channel < 3; channel++) {
            int sum = 0, pixels = 0;
            for (int v = max(y - reach, 0); v <= min(y + reach, h - 1); v++) {
                for (int u = max(x - reach, 0); u <= min(x + reach, w - 1); u++) {
                    sum += src[(v * w + u) * 3 + channel];
                    pixels++;
                }
            }
            dst[(y * w + x) * 3 + channel] = sum / pixels;
        }
    }
}

__global__ void median3x3(const unsigned char* src, unsigned char* dst, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    int sorted[9];
    int count = 0;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            int value = src[min(max(y + dy, 0), h - 1) * w + min(max(x + dx, 0), w - 1)];
            int at = count++;
            while (at > 0 && sorted[at - 1] > value) {
                sorted[at] = sorted[at - 1];
                at--;
            }
            sorted[at] = value;
        }
    }
    dst[y * w + x] = sorted[4];
}

__global__ void gammaCorrect(const float* in, float* out, float gamma, int n) {
    int i = threadIdx.x + blockDim.x * blockIdx.x;
    if (i < n) out[i] = 255.0f * powf(in[i], 1.0f / gamma);
}
