#pragma once

#include <QMessageBox>

namespace tilewright {

/// Opens a message box and returns at once. The text is shown as plain text.
inline void warn(QWidget* parent, const QString& title, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::Warning, title, text, QMessageBox::Ok, parent);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
}

} // namespace tilewright
