// Strings: counting a DNA motif (a base is a byte's low two bits), edit distances and CRC-32 of packets.

__global__ void motifChunks(const unsigned char* text, const unsigned char* motif, unsigned* count, int n, int m) {
    int threads = gridDim.x * blockDim.x;
    int chunk = (n + threads - 1) / threads;
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * chunk;
    for (int i = first; i < first + chunk && i + m <= n; i++) {
        int j = 0;
        while (j < m && (text[i + j] & 3) == (motif[j] & 3)) j++;
        if (j == m) atomicAdd(count, 1u);
    }
}

__global__ void motifShared(const unsigned char* text, const unsigned char* motif, unsigned* count, int n, int m) {
    extern __shared__ unsigned char window[];
    __shared__ unsigned char wanted[32];
    __shared__ unsigned found;
    int t = threadIdx.x, first = blockIdx.x * blockDim.x;
    if (t == 0) found = 0;
    if (t < m) wanted[t] = motif[t] & 3;
    for (int i = t; i < blockDim.x + m - 1; i += blockDim.x) window[i] = first + i < n ? text[first + i] & 3 : 255;
    __syncthreads();
    bool same = true;
    for (int j = 0; j < m; j++)
        if (window[t + j] != wanted[j]) {
            same = false;
            break;
        }
    if (same) atomicAdd(&found, 1u);
    __syncthreads();
    if (t == 0 && found > 0) atomicAdd(count, found);
}

#define WORD 32

__global__ void editDistances(const unsigned char* words, const int* sizes, const unsigned char* query, int* distance,
                              int n, int m) {
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= n) return;
    int length = 4 + sizes[id] % (WORD - 3);
    int row[WORD + 1];
    for (int j = 0; j <= length; j++) row[j] = j;
    for (int i = 1; i <= m; i++) {
        int diagonal = row[0];
        row[0] = i;
        for (int j = 1; j <= length; j++) {
            int change = diagonal + ((query[i - 1] & 3) != (words[id * WORD + j - 1] & 3));
            diagonal = row[j];
            row[j] = min(change, min(row[j], row[j - 1]) + 1);
        }
    }
    distance[id] = row[length];
}

__global__ void crcBits(const unsigned char* data, unsigned* sums, int packets, int bytes) {
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= packets) return;
    unsigned crc = 0xffffffffu;
    for (int i = 0; i < bytes; i++) {
        crc ^= data[p * bytes + i];
        for (int b = 0; b < 8; b++) {
            if (crc & 1)
                crc = (crc >> 1) ^ 0xedb88320u;
            else
                crc >>= 1;
        }
    }
    sums[p] = ~crc;
}

__global__ void crcTable(const unsigned char* data, unsigned* sums, int packets, int bytes) {
    __shared__ unsigned table[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x) {
        unsigned c = i;
        for (int b = 0; b < 8; b++) c = (c >> 1) ^ (c & 1 ? 0xedb88320u : 0u);
        table[i] = c;
    }
    __syncthreads();
    int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= packets) return;
    const unsigned* packet = (const unsigned*)(data + p * bytes);
    unsigned crc = 0xffffffffu;
    for (int i = 0; i < bytes / 4; i++) {
        crc ^= packet[i];
        for (int b = 0; b < 4; b++) crc = table[crc & 255] ^ (crc >> 8);
    }
    sums[p] = ~crc;
}
