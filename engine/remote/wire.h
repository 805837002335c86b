#pragma once

#include "engine/base/error.h"

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

/// Values as bytes between two programs. A struct takes part through `void fields(auto& wire, Struct&)`, which lists
/// its members once for both directions.
namespace tilewright {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept WireScalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

class WireWriter {
public:
    template <class... T>
    void operator()(T&&... values) {
        (write(values), ...);
    }

    std::string bytes;

private:
    template <WireScalar T>
    void write(T& value) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
    void write(std::string& text) {
        (*this)(std::uint64_t{text.size()});
        bytes += text;
    }
    template <class T>
    void write(std::vector<T>& values) {
        (*this)(std::uint64_t{values.size()});
        if constexpr (WireScalar<T>)
            bytes.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
        else
            for (T& value : values) write(value);
    }
    template <class T>
    void write(std::optional<T>& value) {
        (*this)(value.has_value());
        if (value) write(*value);
    }
    template <class T>
    void write(T& value) {
        fields(*this, value);
    }
};

/// Throws Error where the bytes end too early, and never allocates much more than they take.
class WireReader {
public:
    explicit WireReader(std::string bytes) : m_bytes(std::move(bytes)) {}

    template <class... T>
    void operator()(T&... values) {
        (read(values), ...);
    }
    template <class T>
    [[nodiscard]] T next() {
        T value{};
        read(value);
        return value;
    }

private:
    std::string_view take(std::uint64_t count, std::size_t size = 1) {
        if (count > (m_bytes.size() - m_taken) / size) fail("a message from the other machine is damaged");
        return std::string_view(m_bytes).substr(std::exchange(m_taken, m_taken + (count * size)), count * size);
    }

    template <WireScalar T>
    void read(T& value) {
        take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    }
    void read(bool& value) { value = next<std::uint8_t>() != 0; }
    void read(std::string& text) { text = take(next<std::uint64_t>()); }
    template <class T>
    void read(std::vector<T>& values) {
        const auto count = next<std::uint64_t>();
        if constexpr (WireScalar<T>) {
            const std::string_view bytes = take(count, sizeof(T));
            values.resize(count);
            bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
        } else {
            while (values.size() < count) values.push_back(next<T>());
        }
    }
    template <class T>
    void read(std::optional<T>& value) {
        if (next<bool>()) value = next<T>();
    }
    template <class T>
    void read(T& value) {
        fields(*this, value);
    }

    std::string m_bytes;
    std::size_t m_taken = 0;
};

template <class... T>
[[nodiscard]] std::string toWire(T... values) {
    WireWriter wire;
    wire(values...);
    return std::move(wire.bytes);
}

} // namespace tilewright
