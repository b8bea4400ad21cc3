#include <cstdio>
#include <curand.h>
#include <initializer_list>
template <class T> void show(T* d) {
    T h[5000];
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf(" %.4g %.4g", double(h[1]), double(h[4999]));
}
int main() {
    void* d;
    cudaMalloc(&d, 5000 * sizeof(double));
    for (curandRngType_t kind : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A, CURAND_RNG_PSEUDO_MTGP32,
                                 CURAND_RNG_PSEUDO_PHILOX4_32_10, CURAND_RNG_QUASI_SOBOL32}) {
        curandGenerator_t dice;
        curandCreateGenerator(&dice, kind);
        curandSetPseudoRandomGeneratorSeed(dice, 11);
        curandGenerateUniform(dice, (float*)d, 5000); show((float*)d);
        curandGenerateNormal(dice, (float*)d, 5000, 3, 2); show((float*)d);
        curandGenerate(dice, (unsigned*)d, 5000); show((unsigned*)d);
        curandGenerateUniformDouble(dice, (double*)d, 5000); show((double*)d);
        printf(" odd %d\n", curandGenerateNormal(dice, (float*)d, 7, 0, 1));
        curandDestroyGenerator(dice);
    }
    cudaFree(d);
}
