#pragma once

#include <cstring>
#include <string>
#include <type_traits>
#include <vector>

namespace tilewright {

/// Values on their way between ranks, which run the same program: take() them in the order and with the types that
/// they were put(). They are plain values, strings, or vectors of any of these.
class Message {
public:
    template <class... Values>
    [[nodiscard]] static Message of(const Values&... values) {
        Message message;
        (message.put(values), ...);
        return message;
    }

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_trivially_copyable_v<T>) {
            bytes.resize(bytes.size() + sizeof value);
            std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
        } else {
            put(value.size());
            for (const auto& element : value) put(element);
        }
    }

    template <class T>
    [[nodiscard]] T take() {
        T value{};
        if constexpr (std::is_trivially_copyable_v<T>) {
            m_taken += sizeof value;
            std::memcpy(&value, &bytes.at(m_taken - 1) + 1 - sizeof value, sizeof value);
        } else {
            value.resize(take<std::size_t>());
            for (auto& element : value) element = take<typename T::value_type>();
        }
        return value;
    }

    std::string bytes;

private:
    std::size_t m_taken = 0;
};

} // namespace tilewright
