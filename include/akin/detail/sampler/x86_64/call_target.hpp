// Tells whether an address follows a call instruction, and where that call leads.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

/// Returns the address that an instruction's last four bytes give, relative to its `end`.
inline Address relative_to(Address end, const void* last_bytes) {
  std::int32_t distance = 0;
  std::memcpy(&distance, last_bytes, sizeof distance);
  return end + static_cast<Address>(distance);
}

inline Address address_stored_at(pid_t reader, Address slot) {
  Address stored = 0;
  read_memory(reader, slot, &stored, sizeof stored);
  return stored;
}

/// Returns the slot through which a linker's stub jumps, or nothing if the `bytes` at `code` are no
/// stub.
inline std::optional<Address> slot_of_stub(Address code, std::string_view bytes) {
  constexpr std::size_t jump_size = 6;
  std::size_t at = starts_with(bytes, "\xf3\x0f\x1e\xfa") ? 4 : 0;  // endbr64
  if (starts_with(bytes.substr(at), "\xf2")) ++at;                  // bnd
  const bool jumps = starts_with(bytes.substr(at), "\xff\x25");     // jmp *slot(%rip)
  if (!jumps || bytes.size() < at + jump_size) return std::nullopt;
  return relative_to(code + at + jump_size, &bytes[at + 2]);
}

/// Returns where a linker's stub at `code` jumps to, or `code` itself if it is no stub.
inline Address past_stub(pid_t reader, Address code) {
  std::array<char, 11> bytes{};
  read_memory(reader, code, bytes.data(), bytes.size());
  const std::optional<Address> slot = slot_of_stub(code, {bytes.data(), bytes.size()});
  return slot ? address_stored_at(reader, *slot) : code;
}

/// Returns the length of a call through a register or memory, from the two bytes after its opcode.
inline std::size_t indirect_call_size(unsigned modrm, unsigned sib) {
  const unsigned mode = modrm >> 6U;
  if (mode == 3) return 2;
  const bool has_sib = modrm % 8 == 4;
  const bool has_no_base = mode == 0 && (has_sib ? sib : modrm) % 8 == 5;
  return (has_sib ? 3U : 2U) + (mode == 1 ? 1U : 0U) + (mode == 2 || has_no_base ? 4U : 0U);
}

/// Returns the function that the instruction before `address` calls, or zero if that depends on
/// registers. Returns nothing if the instruction is no call.
inline std::optional<Address> target_of_call_before(pid_t reader, Address address) {
  constexpr std::size_t longest = 7;
  std::array<unsigned char, longest + 1> bytes{};
  if (read_memory(reader, address - longest, bytes.data(), longest) != longest) return std::nullopt;
  const auto back = [&](std::size_t size) { return bytes[longest - size]; };
  const Address operand = relative_to(address, &bytes[longest - 4]);
  if (back(5) == 0xe8) return past_stub(reader, operand);
  if (back(6) == 0xff && back(5) == 0x15) return address_stored_at(reader, operand);
  for (std::size_t size = 2; size <= longest; ++size) {
    const unsigned modrm = back(size - 1);
    if (back(size) == 0xff && modrm / 8 % 8 == 2 &&
        indirect_call_size(modrm, back(size - 2)) == size)
      return 0;
  }
  return std::nullopt;
}

}  // namespace akin::detail::sampler
