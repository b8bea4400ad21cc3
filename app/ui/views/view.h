#pragma once

#include "ui/views/parts/cell_rows.h"

namespace warplens::ui {

struct LegendEntry {
    Look look = Look::solid;
    Message label;
    ImU32 colour = colour::accent;
};

/// What the strip under a picture says.
struct Footer {
    std::vector<LegendEntry> legend;
    Message caption;
    /// What the picture teaches. It stands above the picture, unless a finding must. Empty for the usual sentence.
    Message headline;
};

/// What the pointer and the zoom buttons ask of a view in this frame.
struct Gesture {
    bool hovered = false;
    double zoom = 1;
    ImVec2 pivot;  ///< The point that zooming keeps still.
    ImVec2 drag;
};

/// Which of the ViewOptions a view offers under its picture.
enum class Offers : u8 { nothing, levels_or_map, cell_labels, cell_labels_and_memory };

/// One kind of picture, with whatever it remembers between frames. A new one is made when another document is opened.
class View {
public:
    virtual ~View() = default;

    /// Fills the rectangle. The frame's result is one that the view's ViewType accepts.
    virtual Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) = 0;

    /// When it is drawn that wide.
    [[nodiscard]] virtual Offers offers(const Frame& /*frame*/, float /*width*/) const { return Offers::nothing; }
    /// The zoom-to-fit button.
    virtual void show_everything() {}
    /// What a scene file keeps of it.
    virtual void save(ViewSettings& /*settings*/) const {}
    virtual void restore(const ViewSettings& /*settings*/) {}
};

/// A view that can be zoomed and dragged.
class ZoomingView : public View {
public:
    void show_everything() override { camera_ = {}; }
    void save(ViewSettings& settings) const override { settings.camera = camera_; }
    void restore(const ViewSettings& settings) override { camera_ = settings.camera; }

protected:
    Camera camera_;
};

template <class ViewClass>
std::unique_ptr<View> make_view() {
    return std::make_unique<ViewClass>();
}

/// A view that remembers nothing, and so is just a function.
template <Footer (*Draw)(const Frame&, Rect, const Gesture&), Offers Offered = Offers::nothing>
struct StatelessView final : View {
    [[nodiscard]] Offers offers(const Frame& /*frame*/, float /*width*/) const override { return Offered; }
    Footer draw(const Frame& frame, Rect rect, const Gesture& gesture) override { return Draw(frame, rect, gesture); }
};

/// A view that remembers only its camera.
template <Footer (*Draw)(const Frame&, Rect, const Gesture&, Camera&), Offers Offered = Offers::nothing>
struct CameraOnlyView final : ZoomingView {
    [[nodiscard]] Offers offers(const Frame& /*frame*/, float /*width*/) const override { return Offered; }
    Footer draw(const Frame& frame, Rect rect, const Gesture& input) override {
        return Draw(frame, rect, input, camera_);
    }
};

/// What "Colour by" offers besides reads. Every kind but `none` has block, warp and thread.
enum class Colouring : u8 { none, owners, owners_and_passes, owners_or_plain };

/// The summary of a launch in that style. It sets `has_guessed_size` itself, from where the output's size came from.
Message styled_sentence(const DocumentResult& result, SummaryStyle style);
/// The usual sentences above a picture.
Message plain_sentence(const DocumentResult& result);
Message pixel_sentence(const DocumentResult& result);
/// For views that are not about which thread writes what.
Message brief_sentence(const DocumentResult& result);
/// How often the launch reads global memory.
Message describe_reads(const DocumentResult& result);

/// An entry in the table of views: all that the rest of the program knows about one. Each view's file defines its own.
struct ViewType {
    std::string_view id;     ///< As a lesson's `view` key names it.
    std::string_view title;  ///< In English, for the learner's own kernel. Empty where only a lesson can use it.

    /// Whether the result, perhaps of edited code, has what the view needs.
    bool (*accepts)(const DocumentResult& result) = [](const DocumentResult&) { return true; };
    Message (*sentence)(const DocumentResult& result) = plain_sentence;
    std::unique_ptr<View> (*create)() = nullptr;

    Colouring colouring = Colouring::owners;
    bool zooms = false;               ///< It gets the zoom buttons.
    bool shows_program = false;       ///< It draws a host program, and not a launch.
    bool shows_one_block = false;     ///< Only a click, and not pointing, takes the focus to another block.
    bool follows_playback = false;    ///< The focus moves on to each block as the launch is played.
    bool needs_whole_launch = false;  ///< It gives way to a plainer view while the launch is played.
    bool shows_inputs = false;  ///< It has something to show before the launch, and so can stand under a question.
    bool shows_shared = false;  ///< It draws shared memory itself.
    bool is_one_row = false;    ///< When presenting, it takes the whole width.
    /// It can colour by how often an element is read, and by its value. Other views give way to one that can.
    bool colours_elements = false;
};

/// Whether there is a main buffer, and CUDA did not refuse the launch.
bool has_output(const DocumentResult& result);
/// That of the main buffer; empty when there is none. The second is also empty when CUDA refused the launch.
Shape main_shape(const DocumentResult& result);
Shape shape_after_run(const DocumentResult& result);

/// The footer, with entries added to its legend for the faults that this launch has.
/// While colouring by reads, their scale takes the place of its own entries.
Footer with_faults(const Frame& frame, Footer footer);
/// Only the entries for NaN and infinity, for a view that marks other faults in its own way.
void add_non_finite(const Frame& frame, Footer& footer);

}  // namespace warplens::ui
