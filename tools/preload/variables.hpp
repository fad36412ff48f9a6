// Takes akin's variables out of this process's environment, and puts them into its children's.
#pragma once

#include <alloca.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <initializer_list>

#include "connection.hpp"

namespace akin::preload {

/// Returns the place of a variable's entry, or null. Of several it takes the last, as the loader
/// does. libc's functions won't do, since bash replaces them.
template <class Entry>
Entry* find_entry(Entry* entries, const char* name) {
  const std::size_t size = std::strlen(name);
  Entry* found = nullptr;
  for (; entries != nullptr && *entries != nullptr; ++entries) {
    if (std::strncmp(*entries, name, size) == 0 && (*entries)[size] == '=') found = entries;
  }
  return found;
}

/// Returns a variable's value, or null.
inline const char* value_of(char* const* entries, const char* name) {
  char* const* entry = find_entry(entries, name);
  return entry != nullptr ? *entry + std::strlen(name) + 1 : nullptr;
}

/// Writes texts one after the other, and returns the place of the null character that ends them.
inline char* write_texts(char* to, std::initializer_list<const char*> texts) {
  for (const char* text : texts) to = stpcpy(to, text);
  return to;
}

/// Returns memory that doesn't come from the program's heap, or null.
inline char* map_text(std::size_t size) {
  void* text = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return text != MAP_FAILED ? static_cast<char*>(text) : nullptr;
}

class Variables {
 public:
  /// Restores the environment that the user gave. Returns false if it has nothing of akin's.
  bool take() {
    const char* address = value_of(environ, shared_file_variable);
    Dl_info library{};
    if (address == nullptr || std::strlen(address) >= address_.size() ||
        dladdr(this, &library) == 0)
      return false;
    write_texts(address_.data(), {address});
    library_ = library.dli_fname;
    loader_ = own_loader();
    remove_entry(find_entry(environ, shared_file_variable));
    for (const auto& [name, item] : lists()) remove_item(name, item);
    return true;
  }

  /// The value of `shared_file_variable`.
  [[nodiscard]] const char* address() const { return address_.data(); }

  /// Whether a program with this environment would load the library, and say nothing of it. If the
  /// environment has the variables already, a nested `akin run` has put them there.
  [[nodiscard]] bool suit(const char* program, char* const* entries) const {
    return library_ != nullptr && find_entry(entries, shared_file_variable) == nullptr &&
           find_entry(entries, "LD_TRACE_LOADED_OBJECTS") == nullptr && getuid() == geteuid() &&
           getgid() == getegid() && is_preloadable(program, loader_) && access(library_, R_OK) == 0;
  }

  /// Calls `use` with the entries and akin's variables, and returns its result. After `vfork` only
  /// the stack is safe to use, so an environment that is too large for that is passed on as it is.
  template <class Use>
  int with_added(char* const* entries, Use use) const {
    constexpr std::size_t most_bytes = std::size_t{64} << 10U;
    std::size_t count = 0;
    while (entries != nullptr && entries[count] != nullptr) ++count;
    const std::size_t places = count + lists().size() + 2;
    std::size_t bytes =
        places * sizeof(char*) + std::strlen(shared_file_variable) + 1 + address_.size();
    for (const auto& [name, item] : lists()) {
      const char* value = value_of(entries, name);
      bytes +=
          std::strlen(name) + std::strlen(item) + 3 + (value != nullptr ? std::strlen(value) : 0);
    }
    if (bytes > most_bytes) return use(entries);

    auto** added = static_cast<char**>(alloca(bytes));
    char** end = std::copy_n(entries, count, added);
    std::fill(end, added + places, nullptr);
    char* text = reinterpret_cast<char*>(added + places);
    for (const auto& [name, item] : lists()) {
      const char* value = value_of(entries, name);
      *(value != nullptr ? added + (find_entry(entries, name) - entries) : end++) = text;
      text = write_texts(text, {name, "=", item});
      if (value != nullptr) text = write_texts(text, {":", value});
      ++text;
    }
    *end = text;
    write_texts(text, {shared_file_variable, "=", address()});
    return use(added);
  }

  /// Calls `use` with a shell command that runs `command` in a shell with akin's variables.
  /// `system` and `popen` pass `environ` on, and to change that would disturb other threads.
  template <class Use>
  auto with_command(const char* command, Use use) const {
    constexpr std::size_t longest_argument = std::size_t{128} << 10U;  // Linux's MAX_ARG_STRLEN
    // Quoting makes a text four times as long at most.
    const std::size_t size = 4 * (std::strlen(command) + std::strlen(library_)) + 1024;
    char* const text = map_text(size);
    if (text == nullptr) return use(command);
    char* end = text;
    for (const auto& [name, item] : lists()) {
      end = write_quoted(write_texts(end, {name, "="}), item);
      end = write_texts(end, {"${", name, "+:\"$", name, "\"} "});
    }
    end = write_quoted(write_texts(end, {shared_file_variable, "="}), address());
    end = write_quoted(write_texts(end, {" exec /bin/sh -c "}), command);
    end = write_texts(end, {" sh"});
    // Whether a shell takes such a command for an option depends on libc's release.
    const bool is_like_option = *command == '-' || *command == '+';
    const bool fits = static_cast<std::size_t>(end - text) < longest_argument;
    const auto result = use(fits && !is_like_option ? text : command);
    munmap(text, size);
    return result;
  }

 private:
  struct List {
    const char* name;
    const char* item;
  };

  [[nodiscard]] std::array<List, 2> lists() const {
    return {{{preload_variable, library_}, {asan_variable, asan_item}}};
  }

  static char* write_quoted(char* to, const char* text) {
    for (*to++ = '\''; *text != '\0'; ++text) {
      if (*text == '\'') to = write_texts(to, {"'\\'"});
      *to++ = *text;
    }
    return write_texts(to, {"'"});
  }

  static void remove_entry(char** entry) {
    for (; *entry != nullptr; ++entry) entry[0] = entry[1];
  }

  /// Removes the item and a colon beside it. A static program such as valgrind may have put items
  /// of its own in front. The old text stays as it is, since sanitizers read it from /proc.
  static void remove_item(const char* name, const char* item) {
    char** entry = find_entry(environ, name);
    if (entry == nullptr) return;
    const char* value = *entry + std::strlen(name) + 1;
    const std::size_t size = std::strlen(item);
    const char* begin = value;
    while (std::strcspn(begin, ":") != size || std::strncmp(begin, item, size) != 0) {
      begin = std::strchr(begin, ':');
      if (begin == nullptr) return;
      ++begin;
    }
    const char* end = begin + size;
    if (begin == value && *end == '\0') return remove_entry(entry);
    if (*end == ':') {
      ++end;
    } else {
      --begin;
    }
    char* restored = map_text(std::strlen(*entry));
    if (restored == nullptr) return;
    write_texts(std::copy(static_cast<const char*>(*entry), begin, restored), {end});
    *entry = restored;
  }

  std::array<char, 96> address_{};
  const char* library_ = nullptr;
  struct stat loader_ {};
};

}  // namespace akin::preload
