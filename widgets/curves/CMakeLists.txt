find_package(QCustomPlotQt6 REQUIRED)

tilewright_qt_library(tilewright_curves_widgets
    curve_controls.cpp curve_export.cpp curve_plot.cpp curve_scene.cpp curves_view.cpp difference_dialog.cpp
    plot_axes.cpp plot_pane.cpp run_feed.cpp)
target_link_libraries(tilewright_curves_widgets
    PUBLIC tilewright_widgets tilewright_curves
    PRIVATE QCustomPlotQt6::QCustomPlotQt6)
# QCustomPlot's header is written with Qt's keywords.
set_source_files_properties(curve_plot.cpp plot_axes.cpp plot_pane.cpp PROPERTIES COMPILE_OPTIONS -UQT_NO_KEYWORDS)
