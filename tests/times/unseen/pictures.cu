// Pictures: rotating an RGB image, stereo block matching and a ray tracer of spheres.

__global__ void rotateBilinear(const unsigned char* in, unsigned char* out, int w, int h, float angle) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float dx = x - w / 2.0f, dy = y - h / 2.0f;
    float sx = cosf(angle) * dx + sinf(angle) * dy + w / 2.0f;
    float sy = -sinf(angle) * dx + cosf(angle) * dy + h / 2.0f;
    int ix = (int)floorf(sx), iy = (int)floorf(sy);
    float fx = sx - ix, fy = sy - iy;
    for (int c = 0; c < 3; c++) {
        float value = 0.0f;
        if (ix >= 0 && iy >= 0 && ix < w - 1 && iy < h - 1) {
            int p = (iy * w + ix) * 3 + c;
            float upper = in[p] * (1 - fx) + in[p + 3] * fx;
            float lower = in[p + 3 * w] * (1 - fx) + in[p + 3 * w + 3] * fx;
            value = upper * (1 - fy) + lower * fy;
        }
        out[(y * w + x) * 3 + c] = (unsigned char)value;
    }
}

#define R 2
#define SHIFTS 32
#define TILE 16

__device__ int pixelAt(const unsigned char* image, int x, int y, int w, int h) {
    return image[min(max(y, 0), h - 1) * w + min(max(x, 0), w - 1)];
}

__global__ void stereoGlobal(const unsigned char* left, const unsigned char* right, unsigned char* depth, int w,
                             int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    int best = 0, bestCost = 1 << 30;
    for (int d = 0; d < SHIFTS; d++) {
        int cost = 0;
        for (int j = -R; j <= R; j++)
            for (int i = -R; i <= R; i++)
                cost += abs(pixelAt(left, x + i, y + j, w, h) - pixelAt(right, x + i - d, y + j, w, h));
        if (cost < bestCost) {
            bestCost = cost;
            best = d;
        }
    }
    depth[y * w + x] = best;
}

__global__ void stereoShared(const unsigned char* left, const unsigned char* right, unsigned char* depth, int w,
                             int h) {
    __shared__ int a[TILE + 2 * R][TILE + 2 * R];
    __shared__ int b[TILE + 2 * R][TILE + 2 * R + SHIFTS];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x0 = blockIdx.x * TILE, y0 = blockIdx.y * TILE;
    for (int j = ty; j < TILE + 2 * R; j += TILE) {
        for (int i = tx; i < TILE + 2 * R; i += TILE) a[j][i] = pixelAt(left, x0 + i - R, y0 + j - R, w, h);
        for (int i = tx; i < TILE + 2 * R + SHIFTS; i += TILE)
            b[j][i] = pixelAt(right, x0 + i - R - SHIFTS, y0 + j - R, w, h);
    }
    __syncthreads();
    int best = 0, bestCost = 1 << 30;
    for (int d = 0; d < SHIFTS; d++) {
        int cost = 0;
        for (int j = 0; j <= 2 * R; j++)
            for (int i = 0; i <= 2 * R; i++) cost += abs(a[ty + j][tx + i] - b[ty + j][tx + i + SHIFTS - d]);
        if (cost < bestCost) {
            bestCost = cost;
            best = d;
        }
    }
    if (x0 + tx < w && y0 + ty < h) depth[(y0 + ty) * w + x0 + tx] = best;
}

struct Ball {
    float x, y, z, radius;
};

__global__ void traceSpheres(const float* scene, uchar4* picture, int count, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float dx = (x - 0.5f * w) / h, dy = (y - 0.5f * h) / h, dz = 1.0f;
    float length = sqrtf(dx * dx + dy * dy + dz * dz);
    dx /= length;
    dy /= length;
    dz /= length;
    float nearest = 1e30f, shade = 0.0f;
    int hit = 0;
    for (int s = 0; s < count; s++) {
        Ball b = {12 * scene[4 * s] - 6, 8 * scene[4 * s + 1] - 4, 6 + 6 * scene[4 * s + 2],
                  0.1f + 0.5f * scene[4 * s + 3]};
        float along = b.x * dx + b.y * dy + b.z * dz;
        float gap = b.radius * b.radius - (b.x * b.x + b.y * b.y + b.z * b.z - along * along);
        if (gap > 0.0f) {
            float t = along - sqrtf(gap);
            if (t < nearest) {
                nearest = t;
                hit = s;
                float facing = fmaxf(0.0f, (b.z - t * dz) / b.radius);
                shade = 0.7f * facing + 0.25f * powf(facing, 20.0f);
            }
        }
    }
    picture[y * w + x] = make_uchar4(shade * (hit * 53 % 256), shade * (hit * 101 % 256), shade * 255, 255);
}
