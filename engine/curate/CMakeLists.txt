pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8>=10.40)

add_library(tilewright_curate STATIC
    duplicate_groups.cpp field_profile.cpp figure_table.cpp filter.cpp filter_terms.cpp json_answer.cpp mixture.cpp
    picture_signature.cpp picture_survey.cpp proposals.cpp repetition.cpp row_groups.cpp row_order.cpp rules.cpp
    search_memory.cpp similar_pictures.cpp similar_rows.cpp split.cpp stop_evidence.cpp survey.cpp survey_revision.cpp
    text_figures.cpp text_search.cpp text_sketch.cpp text_survey.cpp validation_project.cpp word_pairs.cpp)
target_link_libraries(tilewright_curate
    PUBLIC tilewright_data tilewright_scores
    PRIVATE tilewright_untrained_tokens PkgConfig::PCRE2 PkgConfig::UTF8PROC PkgConfig::XXHASH)
target_compile_options(tilewright_curate PRIVATE $<$<CONFIG:Release>:-O3>) # vectorises the loops over bytes and pixels
