add_library(tilewright_ops STATIC
    attention.cpp attention_cpu.cpp attention_cuda.cpp attention_plain.cpp check_attention.cpp check_layers.cpp
    decoding.cpp device.cpp fp8.cpp fused.cpp gpu_probe.cpp host_memory.cpp kernel_checks.cpp products.cpp
    tensor_memory.cpp
    kernels/decoding_cpu.cpp kernels/flash_cpu.cpp kernels/launch_cpu.cpp kernels/product_cpu.cpp)
if(TILEWRIGHT_CUDA)
    target_sources(tilewright_ops PRIVATE kernels/launch_cuda.cu)
else()
    target_sources(tilewright_ops PRIVATE kernels/launch_without_cuda.cpp)
endif()
# Without errno and traps, square roots and conditions vectorise; results stay IEEE.
set_source_files_properties(kernels/decoding_cpu.cpp kernels/flash_cpu.cpp kernels/launch_cpu.cpp kernels/product_cpu.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-fopenmp;-fno-math-errno;-fno-trapping-math")
target_link_libraries(tilewright_ops PUBLIC tilewright_base PRIVATE LibTorch gomp)
