# A static library of Qt code. Its headers with Q_OBJECT are found beside the sources of the same name.
function(tilewright_qt_library name)
    add_library(${name} STATIC ${ARGN})
    set_target_properties(${name} PROPERTIES AUTOMOC ON)
    # moc 6.4 cannot parse <concepts> where that is the first standard header, and has no need of it.
    set_target_properties(${name} PROPERTIES AUTOMOC_MOC_OPTIONS -D_GLIBCXX_CONCEPTS)
    target_compile_definitions(${name} PUBLIC QT_NO_KEYWORDS)
    target_link_libraries(${name} PUBLIC Qt6::Widgets)
endfunction()

tilewright_qt_library(tilewright_widgets
    background_job.cpp colours.cpp draft.cpp panel_parts.cpp plain_text.cpp selection.cpp translation.cpp)
target_link_libraries(tilewright_widgets PUBLIC tilewright_base)

tilewright_qt_library(tilewright_panels
    corpus_panel.cpp job_progress.cpp
    import/example_view.cpp import/field_tree.cpp
    packs/buffer_replay.cpp packs/buffer_view.cpp packs/pack_axis.cpp packs/pack_bar.cpp packs/pack_lanes.cpp
    packs/pack_model.cpp packs/pack_panel.cpp packs/pack_tokens.cpp packs/pack_views.cpp packs/packer_comparison.cpp
    policies/policy_column.cpp policies/policy_panel.cpp policies/usage_table.cpp
    problems/problem_list.cpp problems/problem_model.cpp problems/problem_panel.cpp problems/problem_panel_edits.cpp
    samples/row_list.cpp samples/sample_model.cpp samples/sample_panel.cpp
    settings/project_edits.cpp settings/setting_field.cpp settings/setting_form.cpp settings/setting_words.cpp
    settings/settings_panel.cpp settings/template_box.cpp
    tiles/augmentation_view.cpp tiles/film_strip.cpp tiles/grid_reasons.cpp tiles/grid_view.cpp tiles/image_panel.cpp
    tiles/tile_layout.cpp tiles/tile_view.cpp tiles/tiled_image.cpp tiles/zoomable_view.cpp
    tokenizer/merge_view.cpp tokenizer/new_token_list.cpp tokenizer/tokenizer_panel.cpp tokenizer/trial_text.cpp
    tokenizer/vocabulary_view.cpp
    tokens/heat_view.cpp tokens/token_heat.cpp tokens/token_layout.cpp tokens/token_legend.cpp tokens/token_panel.cpp
    tokens/token_text.cpp tokens/token_view.cpp tokens/token_view_tiles.cpp)
target_link_libraries(tilewright_panels
    PUBLIC tilewright_widgets tilewright_curate tilewright_project tilewright_vision)
add_subdirectory(edits)
add_subdirectory(curves)
add_subdirectory(run)
add_subdirectory(use)
add_subdirectory(mixture)
add_subdirectory(curate)
add_subdirectory(explain)
