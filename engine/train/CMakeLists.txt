add_library(tilewright_train STATIC
    checkpoint.cpp memory_plan.cpp next_token_objective.cpp optimiser.cpp pack_loader.cpp pack_runner.cpp part_plan.cpp
    preparation.cpp recipe.cpp resumption.cpp run_log.cpp run_models.cpp scaling.cpp schedule.cpp scoring.cpp
    stage_model.cpp stage_trainer.cpp step_report.cpp step_runner.cpp training.cpp training_data.cpp
    data_record.cpp helm.cpp paused_chat.cpp steered_rows.cpp
    export/adapter_export.cpp export/export.cpp export/export_readme.cpp export/original_code.cpp
    export/usual_prompt.cpp
    fit/activation_bytes.cpp fit/disk_plan.cpp fit/needs.cpp fit/remedies.cpp fit/stage_demand.cpp fit/stage_fit.cpp
    fit/state_bytes.cpp
    preference/pair_account.cpp preference/preference_loss.cpp preference/preference_objective.cpp
    preference/reference_scores.cpp)
add_subdirectory(ranks)
target_link_libraries(tilewright_train PUBLIC tilewright_curate tilewright_model PRIVATE LibTorch)
target_sources(tilewright_train PRIVATE record/arithmetic.cpp record/cadence.cpp record/fixed_rows.cpp)
