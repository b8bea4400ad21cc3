#pragma once

namespace warplens::platform {

/// A shared library that is loaded while the program runs, and stays loaded.
class Library {
public:
    explicit Library(const char* file);

    [[nodiscard]] bool is_loaded() const { return handle_ != nullptr; }
    /// Null when the library, or that function, is not there.
    [[nodiscard]] void* function(const char* name) const;

private:
    void* handle_;
};

}  // namespace warplens::platform
