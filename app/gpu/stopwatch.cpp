#include "gpu/stopwatch.h"

namespace warplens::gpu {
namespace {

struct TimedBuffer {
    const Region* region = nullptr;
    bool written = false;
    void* on_device = nullptr;
    DeviceMemory memory;
    DeviceMemory pristine;
    Bytes on_host;
};

class Stopwatch {
public:
    template <class Work>
    double seconds(Work work) {
        WARPLENS_CUDA(cudaEventRecord(start_.get(), stream()));
        work();
        WARPLENS_CUDA(cudaEventRecord(end_.get(), stream()));
        WARPLENS_CUDA(cudaEventSynchronize(end_.get()));
        float milliseconds = 0;
        WARPLENS_CUDA(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()));
        return milliseconds / 1e3;
    }
    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }

private:
    Stream stream_ = make_stream();
    Event start_ = make_event();
    Event end_ = make_event();
};

}  // namespace

GpuTimes time_kernel(const std::string& ptx, const std::string& symbol, const Job& job, const Rehearsal& rehearsal,
                     const std::stop_token& stop) {
    const LoadedKernel kernel(ptx, symbol);
    Stopwatch stopwatch;
    cudaStream_t stream = stopwatch.stream();
    std::vector<TimedBuffer> buffers(job.buffers.size());
    for (size_t index = 0; index < buffers.size(); ++index) {
        TimedBuffer& buffer = buffers[index];
        const Region& region = job.buffer(index);
        const u64 bytes = region.shape.bytes();
        buffer.region = &region;
        buffer.written = rehearsal.bytes_written[index] > 0;
        buffer.on_device = region.symbol.empty() ? nullptr : kernel.variable(region.symbol);
        if (buffer.on_device == nullptr) buffer.on_device = buffer.memory.reserve(bytes);
        if (buffer.written) buffer.on_host = Bytes(bytes);
        if (buffer.written && region.contents)
            copy(buffer.pristine.reserve(bytes), region.contents->data(), bytes, stream);
    }
    std::vector<void*> arguments;
    std::vector<Bytes> argument_bytes;
    for (const u32 region : job.argument_regions())
        arguments.push_back(argument_bytes.emplace_back(job.regions[region].contents->as<u8>()).data());
    for (const Parameter& parameter : job.parameters) {
        const std::optional<size_t> buffer = job.buffer_of(parameter.buffer);
        if (!buffer) continue;
        // Unguarded code needs real addresses in place of the made-up ones.
        u8* pointer = argument_bytes[parameter.position].data() + parameter.offset;
        store_bits(pointer,
                   std::bit_cast<u64>(buffers[*buffer].on_device) + address::offset_of(load_bits(pointer, sizeof(u64))),
                   sizeof(u64));
    }

    const auto copy_in = [&] {
        for (const TimedBuffer& buffer : buffers) {
            if (buffer.region->contents)
                copy(buffer.on_device, buffer.region->contents->data(), buffer.region->shape.bytes(), stream);
        }
    };
    const auto copy_out = [&] {
        for (TimedBuffer& buffer : buffers)
            copy(buffer.on_host.data(), buffer.on_device, buffer.on_host.size(), stream);
    };
    // Every run starts from the data that was rehearsed: on its own output, a kernel might stray.
    const auto run = [&] {
        for (const TimedBuffer& buffer : buffers) {
            if (buffer.pristine.get() != nullptr)
                copy(buffer.on_device, buffer.pristine.get(), buffer.on_host.size(), stream);
        }
        return stopwatch.seconds([&] { kernel.launch(job.launch(), arguments, stream); });
    };
    GpuTimes times;
    times.copy_in = measure([&] { return stopwatch.seconds(copy_in); }, stop);
    times.kernel = measure(run, stop);
    times.copy_out = measure([&] { return stopwatch.seconds(copy_out); }, stop);
    for (size_t index = 0; index < buffers.size(); ++index) {
        const u64 bytes = job.buffer(index).shape.bytes();
        times.copy_in.bytes += job.buffer(index).contents ? bytes : 0;
        times.kernel.bytes +=
            std::min(rehearsal.bytes_read[index], bytes) + std::min(rehearsal.bytes_written[index], bytes);
        times.copy_out.bytes += buffers[index].on_host.size();
    }
    return times;
}

}  // namespace warplens::gpu
