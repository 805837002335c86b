pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
# Needs no LibTorch, so the window can use it.
add_library(tilewright_untrained_tokens STATIC untrained_tokens.cpp)
target_link_libraries(tilewright_untrained_tokens PUBLIC tilewright_project)

add_library(tilewright_model STATIC
    adapter.cpp adapter_dropout.cpp adapter_tensors.cpp assemble.cpp batch.cpp block.cpp block_stack.cpp config.cpp
    decoder.cpp encoder.cpp fresh_weights.cpp frozen_model.cpp layers.cpp model.cpp parameters.cpp projector.cpp
    parameter_slot.cpp query_key_norm.cpp rope.cpp token_rows.cpp tuning.cpp vocabulary_resize.cpp feature_cache.cpp
    files/config_writer.cpp files/encoder_config.cpp files/encoder_import.cpp files/inner_lora.cpp
    files/mapped_tensor.cpp files/model_writer.cpp files/peft_reader.cpp files/peft_writer.cpp files/pickle.cpp
    files/safetensors.cpp files/stand_in.cpp files/stored_model.cpp files/tensor_map.cpp files/torch_file.cpp
    files/zip_records.cpp
    generation/assignment.cpp generation/dialogue.cpp generation/generator.cpp generation/grading.cpp
    generation/json_grading.cpp generation/key_value_pool.cpp generation/sampling.cpp)
target_link_libraries(tilewright_model PUBLIC tilewright_ops tilewright_data tilewright_untrained_tokens
                                       PRIVATE LibTorch PkgConfig::UTF8PROC PkgConfig::XXHASH)
