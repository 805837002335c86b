tilewright_qt_library(tilewright_document document.cpp document_edits.cpp recent_paths.cpp)
target_link_libraries(tilewright_document PUBLIC tilewright_widgets tilewright_data tilewright_project)
add_subdirectory(jobs)
add_subdirectory(scores)

tilewright_qt_library(tilewright_main_window
    add_sources.cpp appearance.cpp document_notice.cpp edit_requests.cpp fetch_dialog.cpp flat_style.cpp guidance.cpp
    help.cpp import_dialog.cpp main_window.cpp main_window_menus.cpp mapping_dialog.cpp project_draft.cpp remedies.cpp
    row_docks.cpp start_page.cpp step_bar.cpp template_dialog.cpp theme.cpp workspace.cpp)
target_link_libraries(tilewright_main_window
    PUBLIC tilewright_curate_widgets tilewright_document tilewright_import tilewright_jobs tilewright_panels Qt6::DBus
    PRIVATE tilewright_mixture_widgets tilewright_score_dialog)

# The Help menu finds the manual and the licences where they will be installed.
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/doc/tilewright")
foreach(source docs README.md installer/NOTICE)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${source}" "${PROJECT_BINARY_DIR}/share/doc/tilewright/${name}" SYMBOLIC)
endforeach()

add_executable(tilewright-window main.cpp)
target_compile_definitions(tilewright-window PRIVATE TILEWRIGHT_VERSION="${PROJECT_VERSION}")
target_link_libraries(tilewright-window PRIVATE tilewright_main_window)
