tilewright_test(test_translations tilewright_widgets)
target_compile_definitions(test_translations
    PRIVATE TILEWRIGHT_SOURCE="${PROJECT_SOURCE_DIR}" TILEWRIGHT_LUPDATE="${TILEWRIGHT_LUPDATE}")
tilewright_test(test_chinese_window tilewright_language tilewright_main_window tilewright_tiny_data)
