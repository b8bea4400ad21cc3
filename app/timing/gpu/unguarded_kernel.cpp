#include "timing/gpu/unguarded_kernel.h"

namespace warplens::gpu {

void UnguardedKernel::set_launch(const BoundLaunch& bound) {
    bound_ = &bound;
    buffers_.resize(bound.buffers.size());
    on_host_.resize(bound.buffers.size());
    for (size_t index = 0; index < buffers_.size(); ++index) {
        Buffer& buffer = buffers_[index];
        const Region& region = bound.buffer(index);
        buffer.bytes = region.shape.bytes();
        buffer.on_device = region.symbol.empty() ? nullptr : kernel_.variable(region.symbol);
        if (buffer.on_device == nullptr) buffer.on_device = buffer.memory.reserve(buffer.bytes);
        if (region.contents && region.contents != buffer.contents)
            copy(buffer.pristine.reserve(buffer.bytes), region.contents->data(), buffer.bytes, stream_);
        buffer.contents = region.contents;
    }
    arguments_.clear();
    for (const u32 region : bound.argument_regions()) arguments_.emplace_back(bound.regions[region].contents->as<u8>());
    for (const Parameter& parameter : bound.parameters) {
        const std::optional<size_t> buffer = bound.buffer_of(parameter.buffer);
        if (!buffer) continue;
        // Unguarded code needs real addresses in place of the made-up ones.
        u8* pointer = arguments_[parameter.position].data() + parameter.offset;
        store_bits(pointer,
                   std::bit_cast<u64>(buffers_[*buffer].on_device) +
                       offset_in(bound.buffer(*buffer), load_bits(pointer, sizeof(u64))),
                   sizeof(u64));
    }
}

void UnguardedKernel::reset(const Buffer& buffer) const {
    if (buffer.contents) {
        copy(buffer.on_device, buffer.pristine.get(), buffer.bytes, stream_);
    } else {
        clear(buffer.on_device, buffer.bytes, stream_);
    }
}

const GuardedTrial& UnguardedKernel::try_guarded(CudaBackend& backend, const std::stop_token& stop) {
    std::vector<void*> pointers;
    pointers.reserve(buffers_.size());
    for (const Buffer& buffer : buffers_) {
        reset(buffer);
        pointers.push_back(buffer.on_device);
    }
    synchronise(stream_);
    trial_ = backend.try_guarded(*bound_, pointers, stop);
    for (size_t index = 0; index < buffers_.size(); ++index) {
        const u64 bytes = trial_.bytes_written[index] > 0 ? buffers_[index].bytes : 0;
        if (on_host_[index].size() != bytes) on_host_[index] = Bytes(bytes);
    }
    return trial_;
}

void UnguardedKernel::restore() const {
    for (size_t index = 0; index < buffers_.size(); ++index) {
        if (trial_.bytes_written[index] > 0 && trial_.bytes_read[index] > 0) reset(buffers_[index]);
    }
}

void UnguardedKernel::launch() {
    std::vector<void*> pointers;
    pointers.reserve(arguments_.size());
    for (Bytes& argument : arguments_) pointers.push_back(argument.data());
    kernel_.launch(bound_->launch(), pointers, stream_);
}

void UnguardedKernel::copy_in() const {
    for (const Buffer& buffer : buffers_) {
        if (buffer.contents) copy(buffer.on_device, buffer.contents->data(), buffer.bytes, stream_);
    }
}

void UnguardedKernel::copy_out() {
    for (size_t index = 0; index < buffers_.size(); ++index)
        copy(on_host_[index].data(), buffers_[index].on_device, on_host_[index].size(), stream_);
}

const std::vector<Bytes>& UnguardedKernel::results() {
    for (const Buffer& buffer : buffers_) reset(buffer);
    launch();
    copy_out();
    synchronise(stream_);
    return on_host_;
}

u64 UnguardedKernel::bytes_in() const {
    u64 bytes = 0;
    for (const Buffer& buffer : buffers_) bytes += buffer.contents ? buffer.bytes : 0;
    return bytes;
}

u64 UnguardedKernel::bytes_moved() const {
    u64 bytes = 0;
    for (size_t index = 0; index < buffers_.size(); ++index)
        bytes += std::min(trial_.bytes_read[index], buffers_[index].bytes) +
                 std::min(trial_.bytes_written[index], buffers_[index].bytes);
    return bytes;
}

u64 UnguardedKernel::bytes_out() const {
    u64 bytes = 0;
    for (const Bytes& buffer : on_host_) bytes += buffer.size();
    return bytes;
}

}  // namespace warplens::gpu
