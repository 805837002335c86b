# Built on request only.
add_executable(window_speed EXCLUDE_FROM_ALL window_speed.cpp)
set_target_properties(window_speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(window_speed PRIVATE Qt6::Test tilewright_main_window tilewright_test_support)

add_executable(filter_speed EXCLUDE_FROM_ALL filter_speed.cpp)
set_target_properties(filter_speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(filter_speed PRIVATE tilewright_curate)

add_executable(curves_speed EXCLUDE_FROM_ALL curves_speed.cpp)
set_target_properties(curves_speed PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
target_link_libraries(curves_speed PRIVATE Qt6::Test tilewright_curves_widgets tilewright_test_support)
