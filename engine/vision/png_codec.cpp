#include "engine/vision/png_codec.h"

#include <png.h>

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::string_view kFormat = "PNG";

/// libpng's state, with errors as exceptions. Its warnings concern metadata, not pixels.
struct Reader {
    Reader() {
        const auto refuse = [](png_structp, png_const_charp cause) { refuseDamaged(kFormat, cause); };
        png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, refuse, [](png_structp, png_const_charp) {});
        info = png_create_info_struct(png);
        if (info == nullptr) throw std::bad_alloc();
    }
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader() { png_destroy_read_struct(&png, &info, nullptr); }

    png_structp png;
    png_infop info;
};

class PngDecoder : public PictureDecoder {
public:
    explicit PngDecoder(const MediaFile& file) : m_file(file) {
        png_set_read_fn(m_reader.png, this, [](png_structp png, png_bytep bytes, std::size_t count) {
            static_cast<PngDecoder*>(png_get_io_ptr(png))->read({bytes, count});
        });
        png_set_user_limits(m_reader.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); // checkedSize has the limits
        // Text and colour profiles are skipped rather than inflated.
        png_set_keep_unknown_chunks(m_reader.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(m_reader.png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                                    reinterpret_cast<png_const_bytep>("eXIf"), 1);
        png_read_info(m_reader.png, m_reader.info);
        m_header.size = checkedSize(png_get_image_width(m_reader.png, m_reader.info),
                                    png_get_image_height(m_reader.png, m_reader.info));
        png_uint_32 exifSize = 0;
        png_bytep exif = nullptr;
        if (png_get_eXIf_1(m_reader.png, m_reader.info, &exifSize, &exif) != 0)
            m_header.orientation = exifOrientation({exif, exifSize});
    }

    [[nodiscard]] ImageHeader header() const override { return m_header; }

    Image decode() override {
        png_set_expand(m_reader.png);
        png_set_scale_16(m_reader.png);
        png_set_gray_to_rgb(m_reader.png);
        const int passes = png_set_interlace_handling(m_reader.png);
        png_read_update_info(m_reader.png, m_reader.info);
        const bool hasAlpha = png_get_channels(m_reader.png, m_reader.info) > kChannels;
        const std::size_t rowBytes = png_get_rowbytes(m_reader.png, m_reader.info);

        // Rows of an interlaced picture are complete only in the last pass, so all are kept until then.
        const std::size_t stride = passes > 1 ? rowBytes : 0;
        const auto rows = std::make_unique_for_overwrite<std::uint8_t[]>(rowBytes + (stride * m_header.size.height));
        Image image{.size = m_header.size};
        for (int pass = 1; pass <= passes; ++pass) {
            for (int y = 0; y < image.size.height; ++y) {
                std::uint8_t* row = &rows[y * stride];
                png_read_row(m_reader.png, row, nullptr);
                if (pass < passes) continue;
                if (hasAlpha)
                    layRowOnWhite({row, rowBytes}, appendRow(image));
                else
                    std::copy_n(row, rowBytes, appendRow(image));
            }
        }
        return image;
    }

private:
    /// libpng asks for a few bytes at a time.
    void read(std::span<std::uint8_t> bytes) {
        while (!bytes.empty()) {
            if (m_unread.empty()) {
                m_unread = m_piece = readNextPiece(m_file, m_offset);
                if (m_unread.empty()) refuseTruncated(kFormat);
            }
            const std::size_t count = m_unread.copy(reinterpret_cast<char*>(bytes.data()), bytes.size());
            m_unread.remove_prefix(count);
            bytes = bytes.subspan(count);
        }
    }

    const MediaFile& m_file;
    std::uint64_t m_offset = 0;
    std::string m_piece;
    std::string_view m_unread;
    Reader m_reader;
    ImageHeader m_header;
};

} // namespace

std::unique_ptr<PictureDecoder> openPng(const MediaFile& file) {
    return std::make_unique<PngDecoder>(file);
}

std::string encodePng(const Image& image) {
    png_image description{.version = PNG_IMAGE_VERSION,
                          .width = static_cast<png_uint_32>(image.size.width),
                          .height = static_cast<png_uint_32>(image.size.height),
                          .format = PNG_FORMAT_RGB,
                          .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(description);
    std::string png(size, '\0');
    if (png_image_write_to_memory(&description, png.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0)
        fail("cannot write PNG: {}", description.message);
    png.resize(size);
    return png;
}

} // namespace tilewright
