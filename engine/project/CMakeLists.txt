add_library(tilewright_project STATIC
    adapter_folder.cpp data_kind.cpp dataset_info.cpp edit_journal.cpp edits.cpp journal_line.cpp journal_place.cpp
    metrics.cpp model_location.cpp model_profile.cpp overrides.cpp project_file.cpp replay.cpp run_folder.cpp
    pace.cpp run_branch.cpp run_control.cpp run_events.cpp run_socket.cpp steering.cpp
    setting_paths.cpp settings.cpp stage.cpp stand_in_model.cpp)
target_sources(tilewright_project PRIVATE
    checkpoint_list.cpp generations.cpp record_extent.cpp spikes.cpp step_lines.cpp step_record.cpp tensorboard.cpp
    token_losses.cpp)
target_link_libraries(tilewright_project
    PUBLIC tilewright_base tilewright_text tilewright_hub
    PRIVATE PkgConfig::XXHASH simdjson::simdjson)
