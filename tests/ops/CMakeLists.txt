tilewright_test(test_ops tilewright_ops LibTorch)
tilewright_test(test_block_lanes tilewright_ops LibTorch)
target_sources(test_block_lanes PRIVATE host_block.cpp)
target_compile_options(test_block_lanes PRIVATE -fsanitize=alignment -fsanitize-undefined-trap-on-error) # as a GPU does
tilewright_test(test_few_rows tilewright_ops LibTorch)
