// Moving particles, option prices and a numerical integral.
struct Particle {
    float x, y, z;
    float vx, vy, vz;
    float mass, charge;
};

__global__ void moveStructs(float* data, float dt, int n) {
    Particle* p = (Particle*)data;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        p[i].x += p[i].vx * dt;
        p[i].y += p[i].vy * dt;
        p[i].z += p[i].vz * dt;
    }
}

__global__ void moveArrays(float* x, float* y, float* z, const float* vx, const float* vy, const float* vz, float dt,
                           int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        x[i] += vx[i] * dt;
        y[i] += vy[i] * dt;
        z[i] += vz[i] * dt;
    }
}

__device__ float normalCdf(float d) {
    float k = 1.0f / (1.0f + 0.33267f * fabsf(d));
    float tail = 0.39894228f * expf(-0.5f * d * d) * k * (0.4361836f + k * (-0.1201676f + k * 0.937298f));
    return d > 0 ? 1.0f - tail : tail;
}

__global__ void blackScholes(const float* spot, const float* strike, const float* years, float* call, float* put,
                             float rate, float sigma, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float S = 20.0f + 30.0f * spot[i], X = 20.0f + 30.0f * strike[i], T = 0.25f + 2.0f * years[i];
    float d1 = (logf(S / X) + (rate + 0.5f * sigma * sigma) * T) / (sigma * sqrtf(T));
    float d2 = d1 - sigma * sqrtf(T);
    float discounted = X * expf(-rate * T);
    float price = S * normalCdf(d1) - discounted * normalCdf(d2);
    call[i] = price;
    put[i] = price - S + discounted;
}

// The midpoint rule for 4 / (1 + x * x) from 0 to 1, with one partial sum a thread.
__global__ void integratePi(double* partial, int steps) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    double h = 1.0 / steps, sum = 0.0;
    for (int i = id; i < steps; i += gridDim.x * blockDim.x) {
        double x = (i + 0.5) * h;
        sum += 4.0 / (1.0 + x * x);
    }
    partial[id] = sum * h;
}
