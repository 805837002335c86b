add_library(tilewright_packing STATIC
    packing/packing.cpp packing/packing_buffers.cpp packing/packing_planner.cpp packing/packing_pool.cpp)
target_link_libraries(tilewright_packing PUBLIC tilewright_base)

add_library(tilewright_data STATIC
    cache_entry.cpp corpus.cpp corpus_exclusion.cpp epoch_plan.cpp file_stamp.cpp finding.cpp fit.cpp
    fitted_dataset.cpp loss_weighting.cpp pair.cpp policy.cpp problem.cpp prompt.cpp row_group.cpp row_index.cpp
    row_scan.cpp run_rows.cpp sample.cpp
    feature_files.cpp picture_groups.cpp
    media/fetch.cpp media/frame_draw.cpp media/media_layout.cpp media/media_locator.cpp media/outside_media.cpp
    media/picture_record.cpp media/picture_sizes.cpp media/picture_table.cpp media/placeholders.cpp
    media/sample_image.cpp media/shown_image.cpp
    rows/box_check.cpp rows/boxes.cpp rows/content_parts.cpp rows/conversation_check.cpp rows/field_template.cpp
    rows/json_tree.cpp rows/known_fields.cpp rows/media_fields.cpp rows/placeholder_check.cpp rows/python_text.cpp
    rows/row_fields.cpp rows/row_format.cpp rows/row_json.cpp rows/row_media.cpp rows/row_reader.cpp
    rows/swift_objects.cpp rows/turn_reader.cpp)
target_link_libraries(tilewright_data
    PUBLIC tilewright_packing tilewright_project tilewright_vision
    PRIVATE PkgConfig::XXHASH simdjson::simdjson tilewright_hub)
add_subdirectory(edits)
add_subdirectory(sources)
