// The open scopes of one thread, and their times.
#pragma once

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <vector>

#include <akin/detail/collect/tables/frame.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail {

inline constexpr std::size_t deepest_nesting = std::size_t{1} << 20U;

class FrameStack {
 public:
  FrameStack() = default;
  FrameStack(const FrameStack&) = delete;
  FrameStack& operator=(const FrameStack&) = delete;

  [[nodiscard, gnu::always_inline]] const Frame& top() const noexcept { return *top_; }
  [[nodiscard, gnu::always_inline]] const Frame& parent() const noexcept { return top_[-1]; }
  /// The bottom frame, which represents the time outside all scopes.
  [[nodiscard]] const Frame& outside() const noexcept { return frames_.front(); }
  [[nodiscard]] bool is_empty() const noexcept { return top_ == frames_.data(); }
  [[nodiscard, gnu::always_inline]] bool is_full() const noexcept { return top_ == last_; }

  /// Opens a scope. The stack must have room. The caller sets the frame's start, as late as it can.
  [[gnu::always_inline]] Frame& push(Ticket ticket, Record& named, Record& charged,
                                     bool is_measured, const Work* work,
                                     CallWatch* watch) noexcept {
    const std::size_t batch = &named == &charged ? charged.open_call() : charged.last_batch;
    Frame* frame = ++top_;  // filled in place: copying a temporary costs 15 ns
    frame->ticket = ticket;
    frame->named = &named;
    frame->charged = &charged;
    frame->batch = batch;
    frame->children = 0;
    frame->is_plain = !is_measured && work == nullptr && watch == nullptr;
    if (!frame->is_plain) {
      frame->work = work != nullptr ? Work{work->flops, work->bytes} : Work{};
      frame->watch = watch;
    }
    return *frame;
  }

  /// Closes the innermost scope without counting a call, so its time stays with its parent.
  [[gnu::always_inline]] void pop() noexcept { --top_; }

  /// Closes the innermost scope, and counts it as a call that ends `now`.
  [[gnu::always_inline]] void pop_call(Ticks now) noexcept {
    const Frame& frame = *top_--;
    // After a move to another core, the clock may be a little behind.
    const Ticks elapsed = std::max(now, frame.start + frame.children) - frame.start;
    top_->children += elapsed;
    frame.charged->close_call(frame.batch, elapsed, elapsed - frame.children);
  }

  /// The innermost open scope that matches, or null.
  template <class Matches>
  [[nodiscard]] const Frame* find(Matches matches) const noexcept {
    for (const Frame* frame = top_; frame != frames_.data(); --frame) {
      if (matches(*frame)) return frame;
    }
    return nullptr;
  }

  /// Subtracts `ticks` from the times of the open scopes, from the outermost to `last`.
  void leave_out(Ticks ticks, const Frame& last) noexcept {
    for (Frame* frame = frames_.data(); frame <= &last; ++frame) frame->start += ticks;
  }

  void restart(Ticks now) noexcept {
    for (Frame* frame = frames_.data(); frame <= top_; ++frame) {
      frame->start = now;
      frame->children = 0;
    }
  }

  /// Doubles a full stack, unless it is at the limit. `lock` excludes the threads that copy it.
  template <class Lock>
  void grow(Lock& lock) {
    const std::size_t depth = frames_.size() - 1;
    if (depth >= deepest_nesting) return;
    const std::lock_guard guard{lock};
    frames_.resize(2 * depth + 1);
    top_ = &frames_[depth];
    last_ = &frames_.back();
  }

  /// Copies the open frames, for any thread that holds the lock that `grow` takes. The stack's own
  /// thread keeps running, so the copy of a frame may be torn, unless a later copy has the same
  /// ticket in its place.
  [[nodiscard]] __attribute__((no_sanitize("thread"))) own::Vector<Frame> copy() const {
    const volatile Frame* const top = *static_cast<Frame* const volatile*>(&top_);
    own::Vector<Frame> copies;
    for (const volatile Frame* frame = frames_.data() + 1; frame <= top; ++frame) {
      copies.push_back({frame->ticket,
                        frame->named,
                        frame->charged,
                        frame->batch,
                        frame->start,
                        frame->children,
                        true,
                        {},
                        nullptr});
    }
    return copies;
  }

 private:
  std::vector<Frame> frames_{64 + 1};
  Frame* top_ = frames_.data();
  Frame* last_ = &frames_.back();
};

}  // namespace akin::detail
