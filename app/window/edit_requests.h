#pragma once

class QString;
class QWidget;

namespace tilewright {

class Document;
class Selection;

/// Records in the document what the panels ask for, and says in `window` what came of it. Many rows are worked
/// through in the background, while a dialog keeps other edits out.
void serveEditRequests(Selection& selection, Document& document, QWidget* window);

void showEditFailure(const QString& why, QWidget* window);

} // namespace tilewright
