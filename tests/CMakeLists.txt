add_subdirectory(support)

# One Qt Test program from NAME.cpp, which ends with `#include "NAME.moc"`.
function(tilewright_test name)
    add_executable(${name} ${name}.cpp)
    set_target_properties(${name} PROPERTIES AUTOMOC ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
    target_compile_options(${name} PRIVATE -O0) # tests spend their time in the code under test, or being compiled
    target_compile_definitions(${name} PRIVATE QT_NO_KEYWORDS)
    target_link_libraries(${name} PRIVATE Qt6::Test tilewright_test_support ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen")
endfunction()

# One test, PREFIX_test_NAME, for each test_NAME.py of this folder. They may import parity/harness.py.
function(tilewright_python_tests prefix)
    file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
    foreach(script ${scripts})
        cmake_path(GET script STEM name)
        add_test(NAME ${prefix}_${name}
            COMMAND "${TILEWRIGHT_PYTHON}" -m pytest -q -rs -p no:cacheprovider "${script}")
        set_tests_properties(${prefix}_${name} PROPERTIES ENVIRONMENT
            "TILEWRIGHT_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/parity")
    endforeach()
endfunction()

foreach(folder base text vision hub project data edits scores curate ops model train widgets app languages parity upgrade remote installer docs bench)
    add_subdirectory(${folder})
endforeach()
