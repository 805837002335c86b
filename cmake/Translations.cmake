# The programs are found by themselves, since Debian's package with their CMake files also brings Designer and Qt Quick.
set(qt_programs "${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS}")
find_program(TILEWRIGHT_LRELEASE lrelease HINTS "${qt_programs}" REQUIRED)
find_program(TILEWRIGHT_LUPDATE lupdate HINTS "${qt_programs}" REQUIRED)

set(chinese "${PROJECT_SOURCE_DIR}/resources/translations/tilewright_zh_CN.ts")
set(compiled "${CMAKE_CURRENT_BINARY_DIR}/tilewright_zh_CN.qm")
add_custom_command(OUTPUT "${compiled}" DEPENDS "${chinese}" VERBATIM
    COMMAND "${TILEWRIGHT_LRELEASE}" -silent -nounfinished "${chinese}" -qm "${compiled}")
add_custom_target(update-translations VERBATIM
    COMMAND "${PROJECT_SOURCE_DIR}/cmake/update-translations" "${TILEWRIGHT_LUPDATE}" "${chinese}")

add_library(tilewright_language STATIC "${PROJECT_SOURCE_DIR}/app/window/language.cpp")
target_link_libraries(tilewright_language PUBLIC Qt6::Widgets)
qt_add_resources(tilewright_language translations PREFIX /translations BASE "${CMAKE_CURRENT_BINARY_DIR}"
    FILES "${compiled}")
target_link_libraries(tilewright-window PRIVATE tilewright_language)
