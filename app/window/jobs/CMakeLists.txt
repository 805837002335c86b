tilewright_qt_library(tilewright_jobs
    chat_session.cpp chat_tab.cpp dialogs.cpp engine_command.cpp engine_protocol.cpp eval_tab.cpp job_panels.cpp
    explain_job.cpp model_choice.cpp parts_job.cpp report_tab.cpp run_commands.cpp run_monitor.cpp run_places.cpp
    run_project.cpp run_tabs.cpp score_tab.cpp steering_dialogs.cpp stopping_tab.cpp train_job.cpp training_launch.cpp
    use_panel.cpp)
target_link_libraries(tilewright_jobs
    PUBLIC tilewright_document tilewright_explain_widgets tilewright_run_widgets
    PRIVATE tilewright_vision tilewright_panels tilewright_use_widgets)
