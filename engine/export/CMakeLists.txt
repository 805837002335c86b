add_library(tilewright_export STATIC
    dataset_export.cpp descriptions.cpp export_format.cpp file_names.cpp media_copier.cpp row_export.cpp row_writer.cpp
    source_row.cpp
    bundle/bundle.cpp bundle/bundled_data.cpp bundle/bundled_models.cpp bundle/copy_plan.cpp)
target_link_libraries(tilewright_export PUBLIC tilewright_curate PRIVATE PkgConfig::XXHASH)
