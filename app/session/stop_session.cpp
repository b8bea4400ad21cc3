#include "session/stop_session.h"

#include "backends/emulator/emulator_backend.h"

namespace warplens {

BlockStop stop_block(const RunResult& result, const StopRequest& request, const std::stop_token& stop) {
    const BoundLaunch& bound = result.bound();
    const auto run = [&](StoppingObserver& observer) {
        emulator::run_to_stop(bound, request.block, replays_earlier_blocks(result, request.block), observer, stop);
    };
    const auto stop_from = [&](StopPlace place) {
        StopRecorder recorder(bound, request.block, place);
        run(recorder);
        return recorder.finish();
    };
    std::optional<StopPlace> place = request.place;
    if (request.way != StopRequest::Way::from_place) {
        PathRecorder path = request.way == StopRequest::Way::store
                                ? PathRecorder(bound, request.rank, request.region, request.element)
                                : PathRecorder(bound, request.rank, request.place);
        run(path);
        place = path.found();
    }
    BlockStop found = stop_from(place.value_or(request.place));
    if (found.threads_arrived() > 0 || !found.previous) return found;
    found = stop_from({found.place.line, *found.previous});
    found.is_last = true;
    return found;
}

std::shared_ptr<const BlockStop> StopSession::stop(const DocumentResult& shown, const StopRequest& request) {
    const bool is_there =
        stop_ && !is_running() && request == StopRequest{.place = stop_->place, .block = stop_->block};
    if (std::exchange(wanted_, request) == request || is_there) return stop_;
    running_ = worker_.post([result = without_maps(shown), request](const std::stop_token& stop) {
        return stop_block(result, request, stop);
    });
    // Most take far less than a frame, and so the values never blink under a slider.
    running_.wait_for(std::chrono::milliseconds(5));
    update();
    return stop_;
}

bool StopSession::update() {
    if (!is_ready(running_)) return false;
    try {
        stop_ = std::make_shared<BlockStop>(running_.get());
    } catch (const Cancelled&) {
        wanted_.reset();
    }
    return true;
}

void StopSession::forget() {
    worker_.cancel();
    running_ = {};
    wanted_.reset();
    stop_.reset();
}

}  // namespace warplens
