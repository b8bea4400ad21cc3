#pragma once

#include "browser/tabs.h"
#include "ui/windows/offscreen_window.h"

namespace warplens::ui {

/// An offscreen window whose frames go to a browser tab, and whose input comes from there.
class BrowserWindow final : public OffscreenWindow {
public:
    /// Port 0 is any that is free. Throws InputError when the port is taken, and SystemError.
    BrowserWindow(Dim3 size, const gpu::Device& device, u16 port);

    [[nodiscard]] const browser::Server& server() const { return tabs_.server(); }

    [[nodiscard]] bool should_close() const override;
    void wait_for_events(double seconds) override;
    std::vector<std::filesystem::path> take_dropped_files() override { return std::exchange(dropped_, {}); }
    [[nodiscard]] bool is_remote() const override { return true; }
    void hand_over(const std::filesystem::path& file) override { tabs_.offer_download(file); }
    void set_full_screen(bool full) override { is_full_screen_ = full; }
    void swap() override;

private:
    void follow_size(const browser::Input& size);
    void take(const browser::Input& input);

    std::vector<std::filesystem::path> dropped_;
    std::string clipboard_;
    bool has_copied_ = false;  ///< The latest key that copies has found something selected.
    bool is_full_screen_ = false;
    browser::Tabs tabs_;
};

}  // namespace warplens::ui
