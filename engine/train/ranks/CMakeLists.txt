target_sources(tilewright_train PRIVATE
    follower.cpp launch.cpp lifeline.cpp lockstep.cpp rank_place.cpp ranks.cpp shard_layout.cpp shards.cpp
    shared_packs.cpp shared_scoring.cpp shared_steps.cpp work_division.cpp)
set_source_files_properties(follower.cpp TARGET_DIRECTORY tilewright_train PROPERTIES
    COMPILE_DEFINITIONS "TILEWRIGHT_VERSION=\"${PROJECT_VERSION}\"")

# The one file that sees c10d. LibTorch has Gloo inside but lacks its headers, so only those come from the system.
add_library(tilewright_c10d STATIC group.cpp)
target_link_libraries(tilewright_c10d PRIVATE tilewright_base LibTorch)
target_link_libraries(tilewright_train PRIVATE tilewright_c10d)
target_compile_definitions(tilewright_c10d PRIVATE USE_DISTRIBUTED USE_C10D_GLOO)
target_include_directories(tilewright_c10d SYSTEM PRIVATE "${libtorch_headers}/torch/csrc/api/include")

# c10d's classes change with NCCL's version, so the header is that of the wheel which LibTorch loads.
set(nvidia_wheels "${TILEWRIGHT_LIBTORCH}/../nvidia")
if(TILEWRIGHT_CUDA AND EXISTS "${TILEWRIGHT_LIBTORCH}/lib/libtorch_cuda.so"
   AND EXISTS "${nvidia_wheels}/nccl/include/nccl.h")
    target_compile_definitions(tilewright_c10d PRIVATE USE_C10D_NCCL)
    target_include_directories(tilewright_c10d SYSTEM PRIVATE
        "${nvidia_wheels}/nccl/include" "${nvidia_wheels}/cu13/include" ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
    target_link_libraries(tilewright_c10d PRIVATE "${TILEWRIGHT_LIBTORCH}/lib/libc10_cuda.so")
endif()
