#include "ui/widgets/terms.h"

namespace warplens::ui {
namespace {

/// The term stands before the colon. A translation has the English one after its own, in brackets.
constexpr std::array meanings{
    phrase("Bank conflict: lanes want different words of one bank of shared memory, and must take turns."),
    phrase("Shared memory: small, fast memory on an SM, which the threads of one block use together."),
    phrase("Global memory: the GPU's large main memory, which all threads can reach. cudaMalloc gives it."),
    phrase("Kernel: a __global__ function. Many threads run it on the GPU, each with its own index."),
    phrase("Thread: one run of the kernel. threadIdx is its number in its block."),
    phrase("Block: a group of up to 1,024 threads. blockIdx is its number, and blockDim its size."),
    phrase("Grid: all the blocks of one launch."),
    phrase("Launch: one call of a kernel, as in add<<<blocks, threads>>>(...)."),
    phrase("Host: the CPU, with its own memory."),
    phrase("Device: the GPU, with its own memory."),
    phrase("Warp: 32 threads of a block, which run each instruction together."),
    phrase("Lane: one thread's place in its warp, from 0 to 31."),
    phrase("SM: one of the GPU's many processors. It holds several blocks, and takes turns among their warps."),
    phrase("Occupancy: the warps that an SM holds, as a share of the most that it can."),
    phrase("Wavefront: one round of shared memory, in which each of its 32 banks gives one word."),
    phrase("Wave: as many blocks as all the SMs hold at once."),
    phrase("Bank: one of the 32 parts of shared memory. Word w lies in bank w % 32."),
    phrase("Sector: the 32 bytes that global memory moves at a time, even if only one is wanted."),
    phrase("Request: one load or store, made by all the lanes of a warp together."),
    phrase("Coalesced: neighbouring lanes use neighbouring addresses, so the warp needs few sectors."),
    phrase("Barrier: __syncthreads(). Each thread waits there until its whole block has arrived."),
    phrase("Race: two threads use one element, one of them writes, and nothing says which goes first."),
    phrase("Atomic: an update, such as atomicAdd, that no other thread can interrupt."),
    phrase("Tile: the part of an array that a block copies into shared memory."),
    phrase("Halo: the elements around a block's own, which it reads and does not write."),
    phrase("Register: a thread's own fastest storage, where its variables live."),
    phrase("Shuffle: one lane hands a register's value to another lane of its warp."),
    phrase("Latency: the time from asking for a value to having it."),
    phrase("Bandwidth: the bytes that memory can move in a second."),
    phrase("Roofline: the most operations a second that a GPU allows, for so many operations on each byte."),
    phrase("L1: the small cache that each SM has."),
    phrase("L2: the cache that all SMs share. It is warm if the data is there already, and cold if not."),
    phrase("DRAM: the chips that hold global memory. They are large, and slow beside the caches."),
    phrase("Pinned: host memory from cudaMallocHost, which the GPU can fetch from directly."),
    phrase("Pageable: ordinary host memory, as from malloc."),
    phrase("Emulator: the part of warplens that runs a kernel on the CPU, and checks it."),
};

bool is_word_at(std::string_view line, size_t index) {
    return index < line.size() && (std::isalnum(static_cast<u8>(line[index])) != 0 || line[index] == '_');
}

std::string term_of(std::string_view meaning) {
    return lower_case(std::string(meaning.substr(0, meaning.find_first_of(":("))));
}

}  // namespace

std::vector<TermUse> terms_in(std::string_view line) {
    const std::string letters = lower_case(std::string(line));
    std::vector<TermUse> uses;
    for (const char* meaning : meanings) {
        for (const std::string& term : std::set{term_of(meaning), term_of(translated(meaning).str())}) {
            for (size_t start = letters.find(term); start != std::string::npos; start = letters.find(term, start + 1)) {
                size_t end = start + term.size();
                if (letters[end] == 's') ++end;
                if (!is_word_at(letters, start - 1) && !is_word_at(letters, end))
                    uses.push_back({start, end - start, translated(meaning)});
            }
        }
    }
    return uses;
}

}  // namespace warplens::ui
