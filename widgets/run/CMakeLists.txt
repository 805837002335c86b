tilewright_qt_library(tilewright_run_widgets
    chat_pane.cpp chat_view.cpp command_dialog.cpp command_line.cpp command_status.cpp needs_view.cpp parts_table.cpp
    path_field.cpp result_table.cpp run_actions.cpp run_summary.cpp sampling_bar.cpp text_pages.cpp train_view.cpp)
target_link_libraries(tilewright_run_widgets PUBLIC tilewright_curves_widgets tilewright_widgets PRIVATE tilewright_remote)
