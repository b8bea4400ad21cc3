#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "base/basics.h"

namespace warplens {

/// Keeps recently used values, up to a total cost. Threads may share it; two that miss at once both compute.
template <class Key, class Value>
class Cache {
public:
    explicit Cache(u64 capacity) : capacity_(capacity) {}

    template <class Make>
    std::shared_ptr<const Value> get(const Key& key, u64 cost, Make make) {
        if (auto known = find(key)) return known;
        auto made = std::make_shared<const Value>(make());
        const std::scoped_lock lock(mutex_);
        entries_.push_front({key, made, cost});
        for (spent_ += cost; spent_ > capacity_; entries_.pop_back()) spent_ -= entries_.back().cost;
        return made;
    }

private:
    struct Entry {
        Key key;
        std::shared_ptr<const Value> value;
        u64 cost = 0;
    };

    std::shared_ptr<const Value> find(const Key& key) {
        const std::scoped_lock lock(mutex_);
        for (auto entry = entries_.begin(); entry != entries_.end(); ++entry) {
            if (entry->key != key) continue;
            entries_.splice(entries_.begin(), entries_, entry);
            return entry->value;
        }
        return nullptr;
    }

    std::mutex mutex_;
    std::list<Entry> entries_;
    u64 capacity_;
    u64 spent_ = 0;
};

}  // namespace warplens
