tilewright_python_tests(remote)

add_executable(run_probe run_probe.cpp)
set_target_properties(run_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_compile_options(run_probe PRIVATE -O0)
target_link_libraries(run_probe PRIVATE tilewright_remote PkgConfig::XXHASH)
