add_library(tilewright_remote STATIC
    mirror.cpp mirrored_files.cpp relay.cpp relay_link.cpp remote_run.cpp run_access.cpp run_address.cpp ssh.cpp)
target_link_libraries(tilewright_remote PUBLIC tilewright_data PRIVATE PkgConfig::XXHASH)
