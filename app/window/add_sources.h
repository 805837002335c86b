#pragma once

#include <vector>

class QWidget;

namespace tilewright {

class Document;
struct Project;

/// Adds their datasets to the document, their edits to its journal, and their scores to its own.
void addSources(const std::vector<Project>& sources, Document& document, QWidget* window);

} // namespace tilewright
