add_library(tilewright_cli STATIC
    add_tokens.cpp arguments.cpp command_line.cpp open_corpus.cpp open_table.cpp orphan_report.cpp parser.cpp
    programs.cpp progress.cpp row_choice.cpp score_options.cpp stop_signals.cpp terminal.cpp
    remote/detach.cpp remote/log_keeper.cpp remote/path_words.cpp remote/remote_command.cpp)
target_link_libraries(tilewright_cli PUBLIC tilewright_curate tilewright_remote PRIVATE CLI11::CLI11)
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS "TILEWRIGHT_VERSION=\"${PROJECT_VERSION}\"")

# Links neither Qt nor LibTorch, so that it starts at once.
add_executable(tilewright
    main.cpp commands/bundle.cpp commands/relay.cpp
    commands/check.cpp commands/commands.cpp commands/curate.cpp commands/curate_edits.cpp commands/curate_fields.cpp
    commands/curate_filters.cpp commands/curate_find.cpp commands/curate_mix.cpp commands/curate_scores.cpp
    commands/curves.cpp commands/run_changes.cpp commands/run_orders.cpp run_report.cpp
    commands/explain.cpp
    commands/fetch.cpp commands/import.cpp commands/open.cpp commands/pack.cpp commands/show.cpp commands/tokenizer.cpp
    commands/tokenizer_add.cpp commands/tokenizer_train.cpp)
target_link_libraries(tilewright PRIVATE tilewright_cli tilewright_curves tilewright_export tilewright_import simdjson::simdjson)
