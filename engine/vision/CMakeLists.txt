find_package(GIF REQUIRED)
find_package(JPEG REQUIRED)
find_package(PNG REQUIRED)
pkg_check_modules(EXIF REQUIRED IMPORTED_TARGET libexif)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
target_compile_definitions(PkgConfig::HIGHWAY INTERFACE HWY_WANT_AVX3_DL)
pkg_check_modules(CONTAINERS REQUIRED IMPORTED_TARGET libtiff-4 libwebpdemux)
pkg_check_modules(POPPLER REQUIRED IMPORTED_TARGET poppler-cpp)
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
# OpenCV's own CMake package comes only with all of its modules.
find_path(OPENCV_HEADERS opencv2/imgcodecs.hpp PATH_SUFFIXES opencv4 REQUIRED)
find_library(OPENCV_CORE opencv_core REQUIRED)
find_library(OPENCV_IMGCODECS opencv_imgcodecs REQUIRED)

add_library(tilewright_decoder STATIC decoder.cpp media_file.cpp orientation.cpp)
target_link_libraries(tilewright_decoder PUBLIC tilewright_base PRIVATE PkgConfig::EXIF PkgConfig::XXHASH)

# Loaded on first use: OpenCV's readers and FFmpeg each bring about a hundred libraries with them.
add_library(tilewright_codecs MODULE
    codecs/module.cpp codecs/opencv_decoder.cpp codecs/tiff_decoder.cpp codecs/webp_animation.cpp)
target_include_directories(tilewright_codecs SYSTEM PRIVATE "${OPENCV_HEADERS}")
target_link_libraries(tilewright_codecs PRIVATE
    tilewright_decoder PkgConfig::CONTAINERS "${OPENCV_IMGCODECS}" "${OPENCV_CORE}")
add_library(tilewright_pdf MODULE codecs/pdf_reader.cpp)
target_link_libraries(tilewright_pdf PRIVATE tilewright_decoder PkgConfig::POPPLER)
add_library(tilewright_video MODULE codecs/video_container.cpp codecs/video_reader.cpp)
target_link_libraries(tilewright_video PRIVATE tilewright_decoder PkgConfig::FFMPEG)

add_library(tilewright_vision STATIC
    bicubic_filter.cpp frame_folder.cpp gif_codec.cpp image_file.cpp jpeg_codec.cpp media_reader.cpp png_codec.cpp
    resample.cpp resample_kernels.cpp resample_vnni.cpp tile_plan.cpp tiles.cpp)
target_link_libraries(tilewright_vision
    PUBLIC tilewright_base
    PRIVATE tilewright_decoder GIF::GIF JPEG::JPEG PNG::PNG PkgConfig::HIGHWAY PkgConfig::XXHASH ${CMAKE_DL_LIBS})
add_dependencies(tilewright_vision tilewright_codecs tilewright_pdf tilewright_video)
