#pragma once

#include <QString>

#include <filesystem>
#include <string_view>

class QLabel;
class QPlainTextEdit;
class QWidget;

namespace tilewright {

[[nodiscard]] QString toQString(std::string_view utf8);
[[nodiscard]] QString pathText(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path toPath(const QString& text);

/// Unlike toPlainText(), it keeps no-break spaces, which are other tokens than spaces.
[[nodiscard]] QString typedText(const QPlainTextEdit& editor);

/// With the locale's digit groups.
[[nodiscard]] QString countText(qint64 count);
/// Of a share from 0 to 1, with one decimal.
[[nodiscard]] QString percentText(double share);
/// `one` or `many`, with the count in place of its %1.
[[nodiscard]] QString countText(qint64 count, const QString& one, const QString& many);

// Qt reads text as HTML wherever it looks like HTML, and rows are full of tags such as <img>.

[[nodiscard]] QLabel* plainLabel(const QString& text = {}, QWidget* parent = nullptr);
[[nodiscard]] QString plainToolTip(const QString& text);
/// For a button, a menu or a tab, where "&" would mark a shortcut.
[[nodiscard]] QString plainCaption(QString text);

} // namespace tilewright
