add_library(tilewright_base STATIC
    abandoned_output.cpp
    csv.cpp duration.cpp file_sharing.cpp files.cpp input_lines.cpp
    installation.cpp json.cpp mapped_file.cpp parallel.cpp)
target_link_libraries(tilewright_base PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
