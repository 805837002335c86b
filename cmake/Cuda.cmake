# CUDA is compiled wherever nvcc is found. TILEWRIGHT_CUDA says whether it was.
include(CheckLanguage)
check_language(CUDA)
set(TILEWRIGHT_CUDA OFF)
if(CMAKE_CUDA_COMPILER)
    set(TILEWRIGHT_CUDA ON)
    set(CMAKE_CUDA_STANDARD 17)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
    if(DEFINED CMAKE_CUDA_ARCHITECTURES)
        enable_language(CUDA)
    else()
        set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 89-real 90) # later GPUs compile Hopper's PTX at first use
        enable_language(CUDA)
        if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
            list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real) # Blackwell
        endif()
    endif()
    set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
    add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings;-Xcompiler=-Wall,-Wextra,-Werror>")
endif()

# Nothing names a symbol of the CUDA library: it registers its operators as it loads.
if(TILEWRIGHT_CUDA AND EXISTS "${TILEWRIGHT_LIBTORCH}/lib/libtorch_cuda.so")
    target_link_libraries(LibTorch INTERFACE
        "-Wl,--push-state,--no-as-needed" "${TILEWRIGHT_LIBTORCH}/lib/libtorch_cuda.so" "-Wl,--pop-state")
endif()
