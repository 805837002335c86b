tilewright_qt_library(tilewright_score_dialog
    column_list.cpp prompt_dialog.cpp score_command.cpp score_dialog.cpp score_form.cpp score_keeper.cpp score_wiring.cpp)
target_link_libraries(tilewright_score_dialog
    PUBLIC tilewright_jobs tilewright_scores
    PRIVATE tilewright_curate_widgets)
