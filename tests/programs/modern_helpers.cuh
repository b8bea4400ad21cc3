#pragma once
#include <iostream>

constexpr int offset() { return 1; }
inline unsigned blocks_for(std::size_t n, unsigned threads) { return static_cast<unsigned>((n + threads - 1) / threads); }

template <typename T>
struct Accumulator {
    T base;
    __host__ __device__ T to_the(int power) const { return power == 1 ? base : base * to_the(power - 1); }
    void print() const { std::cout << base << '\n'; }
};
