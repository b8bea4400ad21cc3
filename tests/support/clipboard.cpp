#include "support/clipboard.h"

#include <thread>

#include "base/basics.h"

// Last, because of its macros.
#include <X11/Xlib.h>

namespace warplens::testing {

void offer_clipboard(const std::string& display_name, const std::string& text,
                     const std::function<void()>& press_paste) {
    Display* display = XOpenDisplay(display_name.c_str());
    const Window owner = XCreateSimpleWindow(display, XDefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    XSetSelectionOwner(display, XInternAtom(display, "CLIPBOARD", False), owner, CurrentTime);
    XSync(display, False);
    press_paste();
    XEvent event{};
    for (int waited = 0; waited < 2000 && XCheckTypedEvent(display, SelectionRequest, &event) == False; ++waited)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    if (event.type == SelectionRequest) {
        const XSelectionRequestEvent request = event.xselectionrequest;
        XChangeProperty(display, request.requestor, request.property, request.target, 8, PropModeReplace,
                        reinterpret_cast<const u8*>(text.data()), static_cast<int>(text.size()));
        event.xselection = {
            SelectionNotify,  0,           True, display, request.requestor, request.selection, request.target,
            request.property, request.time};
        XSendEvent(display, request.requestor, False, 0, &event);
    }
    XCloseDisplay(display);
}

}  // namespace warplens::testing
