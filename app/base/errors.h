#pragma once

#include <stdexcept>

#include "base/message.h"

namespace warplens {

/// A mistake in a learner's kernel is a Finding. Exceptions are for what keeps a launch from being run at all.
struct Error : std::runtime_error {
    explicit Error(const Message& cause) : std::runtime_error(cause.str()), message(cause) {}

    Message message;  ///< Unlike what(), this follows a change of language.
};

/// Input that cannot be used. The message names the cause, in words for the learner.
struct InputError : Error {
    using Error::Error;
};

/// A broken environment: no display, a missing asset, a failed CUDA call.
struct SystemError : Error {
    using Error::Error;
};

/// Unwinds work that a newer request has made pointless.
struct Cancelled : std::runtime_error {
    Cancelled() : std::runtime_error("cancelled") {}
};

inline Message message_of(const std::exception& error) {
    if (dynamic_cast<const std::bad_alloc*>(&error) != nullptr)
        return tr("this machine has too little memory for that launch");
    const auto* ours = dynamic_cast<const Error*>(&error);
    return ours != nullptr ? ours->message : Message(error.what());
}

}  // namespace warplens
