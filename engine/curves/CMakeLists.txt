add_library(tilewright_curves STATIC curves_csv.cpp run_curves.cpp run_differences.cpp run_history.cpp series.cpp)
target_link_libraries(tilewright_curves PUBLIC tilewright_project)
