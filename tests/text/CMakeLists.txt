tilewright_test(test_chat_encoder tilewright_text)
tilewright_test(test_tokenizer tilewright_text)
tilewright_test(test_vocabulary tilewright_text)

# Lets the parity tests hand what the library writes to transformers.
add_executable(save_tokenizer save_tokenizer.cpp)
set_target_properties(save_tokenizer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(save_tokenizer PRIVATE tilewright_text)

# For tests/bench/tokenizer_speed.py.
add_executable(time_tokenizer time_tokenizer.cpp)
set_target_properties(time_tokenizer PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_link_libraries(time_tokenizer PRIVATE tilewright_text)
