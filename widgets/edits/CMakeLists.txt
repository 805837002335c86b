target_sources(tilewright_panels PRIVATE
    edit_panel.cpp edit_panel_draft.cpp orphan_dialog.cpp replace_dialog.cpp review_bar.cpp turn_trial.cpp)
