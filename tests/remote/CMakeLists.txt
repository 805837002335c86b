tilewright_python_tests(remote)

add_executable(run_probe run_probe.cpp)
set_target_properties(run_probe PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_compile_options(run_probe PRIVATE -O0)
target_link_libraries(run_probe PRIVATE tilewright_remote PkgConfig::XXHASH)
tilewright_test(test_remote_page tilewright_main_window tilewright_tiny_data)
target_compile_definitions(test_remote_page PRIVATE TILEWRIGHT_STORED_MODEL="${PROJECT_SOURCE_DIR}/tests/upgrade/0.1.0/run/base")
add_dependencies(test_remote_page tilewright tilewright-engine)
