tilewright_qt_library(tilewright_mixture_widgets
    bundle_dialog.cpp export_dialog.cpp mixture_delegate.cpp mixture_model.cpp mixture_panel.cpp outside_files.cpp
    recipe_panel.cpp stage_fields.cpp)
target_link_libraries(tilewright_mixture_widgets PUBLIC tilewright_export tilewright_panels tilewright_run_widgets)
