// Simple simulations: the game of life, a lattice Boltzmann fluid and driven pendulums.

__global__ void lifeWrap(const unsigned char* now, unsigned char* next, int w, int h) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    int around = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            if (dx != 0 || dy != 0) around += now[((y + dy + h) % h) * w + (x + dx + w) % w] & 1;
    if (now[y * w + x] & 1)
        next[y * w + x] = around == 2 || around == 3;
    else
        next[y * w + x] = around == 3;
}

// The board must be a whole number of blocks.
__global__ void lifeTile(const unsigned char* now, unsigned char* next, int w, int h) {
    extern __shared__ unsigned char tile[];
    int tw = blockDim.x + 2, th = blockDim.y + 2;
    int x0 = blockIdx.x * blockDim.x, y0 = blockIdx.y * blockDim.y;
    for (int j = threadIdx.y; j < th; j += blockDim.y)
        for (int i = threadIdx.x; i < tw; i += blockDim.x) {
            int x = x0 + i - 1, y = y0 + j - 1;
            if (x < 0) x = w - 1;
            if (x == w) x = 0;
            if (y < 0) y = h - 1;
            if (y == h) y = 0;
            tile[j * tw + i] = now[y * w + x] & 1;
        }
    __syncthreads();
    int c = (threadIdx.y + 1) * tw + threadIdx.x + 1;
    int around = tile[c - tw - 1] + tile[c - tw] + tile[c - tw + 1] + tile[c - 1] + tile[c + 1] + tile[c + tw - 1] +
                 tile[c + tw] + tile[c + tw + 1];
    next[(y0 + threadIdx.y) * w + x0 + threadIdx.x] = around == 3 || (around == 2 && tile[c]);
}

__global__ void latticeBoltzmann(const float* src, float* dst, int w, int h, float omega) {
    const int ex[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
    const int ey[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= w || y >= h) return;
    float f[9], rho = 0.0f, ux = 0.0f, uy = 0.0f;
#pragma unroll
    for (int k = 0; k < 9; k++) {
        f[k] = src[(k * h + (y - ey[k] + h) % h) * w + (x - ex[k] + w) % w];
        rho += f[k];
        ux += ex[k] * f[k];
        uy += ey[k] * f[k];
    }
    ux /= rho;
    uy /= rho;
#pragma unroll
    for (int k = 0; k < 9; k++) {
        float weight = k == 0 ? 4.0f / 9 : k < 5 ? 1.0f / 9 : 1.0f / 36;
        float eu = ex[k] * ux + ey[k] * uy;
        float rest = weight * rho * (1.0f + 3.0f * eu + 4.5f * eu * eu - 1.5f * (ux * ux + uy * uy));
        dst[(k * h + y) * w + x] = f[k] + omega * (rest - f[k]);
    }
}

__device__ double pendulumPull(double angle, double speed, double t) {
    return -sin(angle) - 0.2 * speed + 0.7 * cos(0.66 * t);
}

__global__ void pendulumMidpoint(const double* start, double* finish, int n, int steps, double dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    double angle = 3.0 * start[i], speed = 0.0;
    for (int s = 0; s < steps; s++) {
        double t = s * dt;
        double midAngle = angle + 0.5 * dt * speed;
        double midSpeed = speed + 0.5 * dt * pendulumPull(angle, speed, t);
        angle += dt * midSpeed;
        speed += dt * pendulumPull(midAngle, midSpeed, t + 0.5 * dt);
    }
    finish[i] = angle;
}
