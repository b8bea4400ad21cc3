#pragma once

#include <optional>
#include <set>
#include <vector>

#include "model/region.h"
#include "model/words.h"

namespace warplens {

/// A named scalar of the learner's source.
struct Variable {
    std::string name;
    Scalar type = Scalar::i32;
    int line = 0;
    bool is_parameter = false;
    u32 region = 0;  ///< The local frame that holds it, or 0 when it lives in registers.
    u64 offset = 0;
};

/// A kernel's parameter. A struct that is passed by value gives one for each member, named as in `size.width`.
struct Parameter {
    std::string name;
    std::string type_name;
    std::optional<Shape> value;  ///< The type of the number, or of what a pointer points at; absent for a mixed struct.
    u32 storage = 0;             ///< The region that holds the argument's own bytes.
    u32 buffer = 0;              ///< The region that a pointer points at, or 0.
    size_t position = 0;         ///< In the kernel's signature.
    u64 offset = 0;              ///< In `storage`.
    std::string struct_name;
};

/// How the per-thread records are laid out: by ThreadId, or, when a lesson names x and y, by those variables' values.
struct ThreadMapShape {
    bool by_position = false;
    u32 width = 0;
    u32 height = 1;
    [[nodiscard]] u64 count() const { return u64{width} * height; }
};

/// A scene bound to its compiled kernel: what either back end needs for one launch.
struct Job {
    Scene scene;
    std::string kernel_name;
    std::vector<Parameter> parameters;
    std::vector<Variable> variables;
    std::vector<Region> regions;
    std::vector<u32> buffers;   ///< The regions with is_buffer, in the order of the parameters.
    std::vector<u32> position;  ///< The variables that scene.position names.
    ThreadMapShape thread_map;
    u64 shared_bytes = 0;  ///< Static and dynamic together.
    u64 local_bytes = 0;
    u64 max_steps = 0;
    std::set<int> return_lines;  ///< The source lines that say `return`.
    bool syncs_warps = false;
    bool has_fences = false;
    std::optional<LaunchRefusal> refusal;

    [[nodiscard]] const Launch& launch() const { return scene.launch; }
    /// The regions that hold the launch's arguments, in order.
    [[nodiscard]] std::vector<u32> argument_regions() const {
        std::vector<u32> found;
        for (const Parameter& parameter : parameters) {
            if (found.size() == parameter.position) found.push_back(parameter.storage);
        }
        return found;
    }
    [[nodiscard]] const Region& buffer(size_t index) const { return regions[buffers[index]]; }
    [[nodiscard]] std::optional<size_t> buffer_named(std::string_view name) const {
        for (size_t index = 0; index < buffers.size(); ++index) {
            if (buffer(index).name == name) return index;
        }
        return std::nullopt;
    }
    /// Throws InputError, listing the buffers that there are.
    [[nodiscard]] size_t require_buffer(const std::string& name) const {
        if (const auto found = buffer_named(name)) return *found;
        std::vector<std::string> names;
        names.reserve(buffers.size());
        for (const u32 region : buffers) names.push_back(regions[region].name);
        throw InputError(
            tr("there is no buffer '{}'. The kernel has {}", name, names.empty() ? tr("none") : listed(names)));
    }
    [[nodiscard]] std::optional<size_t> buffer_of(u32 region) const {
        for (size_t index = 0; index < buffers.size(); ++index) {
            if (buffers[index] == region) return index;
        }
        return std::nullopt;
    }
};

}  // namespace warplens
