tilewright_qt_library(tilewright_use_widgets
    evaluation.cpp grade_tables.cpp next_step.cpp picture_strip.cpp prediction_view.cpp stop_checks.cpp stop_view.cpp
    text_diff.cpp)
target_link_libraries(tilewright_use_widgets PUBLIC tilewright_panels tilewright_run_widgets)
