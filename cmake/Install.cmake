# Components: `commands` (all but the window and the readers of rarer formats), `codecs`, `window`,
# `help` (the manual page and the completion), `manual` (with the licence notice) and `desktop`.
# Programs are installed as plain files: for install(TARGETS), CMake pads the built programs' library path with an
# empty entry, which makes them load libraries from the working directory. So an installed engine goes on using the
# LibTorch that it was built with.
install(PROGRAMS $<TARGET_FILE:tilewright> $<TARGET_FILE:tilewright-engine> DESTINATION bin COMPONENT commands)
install(DIRECTORY resources/ DESTINATION share/tilewright COMPONENT commands)
install(FILES $<TARGET_FILE:tilewright_codecs> $<TARGET_FILE:tilewright_pdf> $<TARGET_FILE:tilewright_video>
    DESTINATION lib COMPONENT codecs)

set(help "${PROJECT_BINARY_DIR}/help")
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
    [[${PROJECT_SOURCE_DIR}/installer/desktop/describe-commands]] [[${PROJECT_BINARY_DIR}/bin]] ${PROJECT_VERSION} [[${help}]])"
    COMPONENT help)
install(FILES "${help}/tilewright.1" DESTINATION share/man/man1 COMPONENT help)
install(FILES "${help}/tilewright" DESTINATION share/bash-completion/completions COMPONENT help)
install(DIRECTORY docs DESTINATION share/doc/tilewright COMPONENT manual)
install(FILES README.md CHANGELOG.md installer/NOTICE DESTINATION share/doc/tilewright COMPONENT manual)

if(TILEWRIGHT_WINDOW)
    install(FILES installer/desktop/tilewright.desktop DESTINATION share/applications COMPONENT desktop)
    install(FILES resources/icon.svg DESTINATION share/icons/hicolor/scalable/apps RENAME tilewright.svg
        COMPONENT desktop)
    install(PROGRAMS $<TARGET_FILE:tilewright-window> DESTINATION bin COMPONENT window)
endif()
