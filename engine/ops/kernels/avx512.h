#pragma once

#pragma GCC diagnostic push // GCC 12 warns about the undefined vectors of its own header
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <immintrin.h>
#pragma GCC diagnostic pop

/// For a function that is called only once the CPU is known to have AVX512-BF16.
#define TILEWRIGHT_AVX512_BF16 [[gnu::target("avx512f,avx512bw,avx512vl,avx512dq,avx512bf16,fma")]]
