# The commands that need LibTorch. `tilewright` hands them over to this program.
add_executable(tilewright-engine
    assemble.cpp chat.cpp common.cpp curate_scores.cpp demo.cpp doctor.cpp eval.cpp export.cpp main.cpp
    plan_report.cpp question_list.cpp score.cpp tokenizer_add.cpp train.cpp)
target_link_libraries(tilewright-engine PRIVATE tilewright_cli tilewright_train tilewright_demo tilewright_eval_report)

add_library(tilewright_eval_report STATIC eval_report.cpp)
target_link_libraries(tilewright_eval_report PUBLIC tilewright_cli tilewright_model)
