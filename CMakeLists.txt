cmake_minimum_required(VERSION 3.25)
project(Tilewright VERSION 0.3.0 LANGUAGES CXX)

option(TILEWRIGHT_WINDOW "Build the window, which needs Qt" ON)
option(TILEWRIGHT_TESTS "Build the tests, which need Qt" ON)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/LibTorch.cmake)
include(cmake/Cuda.cmake)

# The build folder has an installation's layout, so programs find each other and their resources the same way.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share")
file(CREATE_LINK "${PROJECT_SOURCE_DIR}/resources" "${PROJECT_BINARY_DIR}/share/tilewright" SYMBOLIC)
include_directories("${PROJECT_SOURCE_DIR}")

add_subdirectory(engine)
if(TILEWRIGHT_WINDOW)
    add_subdirectory(widgets)
endif()
add_subdirectory(app)
include(cmake/Install.cmake)
if(TILEWRIGHT_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
