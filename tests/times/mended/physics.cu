// Gravity between all pairs of bodies, and diffusion in a cube.
__device__ void attract(float4 me, float4 other, float& ax, float& ay, float& az) {
    float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
    float pull = other.w * inverse * inverse * inverse;
    ax += dx * pull;
    ay += dy * pull;
    az += dz * pull;
}

__global__ void gravityPlain(const float* bodies, float* accel, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float ax = 0, ay = 0, az = 0;
    for (int j = 0; j < n; j++) {
        float dx = bodies[4 * j] - bodies[4 * i];
        float dy = bodies[4 * j + 1] - bodies[4 * i + 1];
        float dz = bodies[4 * j + 2] - bodies[4 * i + 2];
        float r = sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
        float pull = bodies[4 * j + 3] / (r * r * r);
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
    }
    accel[4 * i] = ax;
    accel[4 * i + 1] = ay;
    accel[4 * i + 2] = az;
}

// n is a multiple of the block size, which is at most 256.
__global__ void gravityTiled(const float4* bodies, float4* accel, int n) {
    __shared__ float4 cached[256];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 me = bodies[i];
    float ax = 0, ay = 0, az = 0;
    for (int start = 0; start < n; start += blockDim.x) {
        cached[threadIdx.x] = bodies[start + threadIdx.x];
        __syncthreads();
        for (int j = 0; j < blockDim.x; j++) attract(me, cached[j], ax, ay, az);
        __syncthreads();
    }
    accel[i] = make_float4(ax, ay, az, 0.0f);
}

#define AT(x, y, z) (((z) * n + (y)) * n + (x))

__global__ void diffuse3d(const float* u, float* next, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x > 0 && x < n - 1 && y > 0 && y < n - 1 && z > 0 && z < n - 1) {
        next[AT(x, y, z)] =
            0.4f * u[AT(x, y, z)] + 0.1f * (u[AT(x - 1, y, z)] + u[AT(x + 1, y, z)] + u[AT(x, y - 1, z)] +
                                            u[AT(x, y + 1, z)] + u[AT(x, y, z - 1)] + u[AT(x, y, z + 1)]);
    }
}

// Each thread walks along z and keeps three of its values in registers.
__global__ void diffuse3dColumns(const float* u, float* next, int n) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || x >= n - 1 || y < 1 || y >= n - 1) return;
    float below = u[AT(x, y, 0)], here = u[AT(x, y, 1)];
    for (int z = 1; z < n - 1; z++) {
        float above = u[AT(x, y, z + 1)];
        float around = u[AT(x - 1, y, z)] + u[AT(x + 1, y, z)] + u[AT(x, y - 1, z)] + u[AT(x, y + 1, z)];
        next[AT(x, y, z)] = 0.4f * here + 0.1f * (around + below + above);
        below = here;
        here = above;
    }
}
