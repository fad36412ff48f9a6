#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <akin/collect/background_thread.hpp>
#include <akin/collect/bare_file.hpp>
#include <akin/model/text.hpp>

namespace akin::detail::sampler {

/// What Linux says of a thread at this moment: "id (name) state ...".
class ThreadStatus {
 public:
  explicit ThreadStatus(pid_t thread)
      : text_{BareFile{fmt::format("/proc/self/task/{}/stat", thread).c_str()}.read_all()} {}

  [[nodiscard]] bool is_running() const { return state() == 'R'; }
  [[nodiscard]] bool is_asleep() const { return state() == 'S'; }

  [[nodiscard]] bool is_akins() const {
    const std::string_view name = std::string_view{text_}.substr(text_.find('(') + 1);
    return starts_with(name, sampler_thread_name) || starts_with(name, checkpoint_thread_name);
  }

 private:
  [[nodiscard]] char state() const {
    const std::size_t place = text_.rfind(')') + 2;
    return place < text_.size() ? text_[place] : '\0';
  }

  own::String text_;
};

}  // namespace akin::detail::sampler
