# Built on request only.
function(tilewright_benchmark name)
    add_executable(${name} EXCLUDE_FROM_ALL ${name}.cpp)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

tilewright_benchmark(window_speed Qt6::Test tilewright_main_window tilewright_test_support)
tilewright_benchmark(filter_speed tilewright_curate)
tilewright_benchmark(curves_speed Qt6::Test tilewright_main_window tilewright_test_support)
tilewright_benchmark(tile_speed tilewright_vision)
