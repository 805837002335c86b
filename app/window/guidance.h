#pragma once

namespace tilewright {

class Document;
class JobPanels;
class Workspace;

/// Leads from one page of a job to the next: from fresh data to a LoRA recipe, from clean rows to the mixture, and from
/// answers that do not stop to the remedies.
void addGuidance(Workspace& workspace, Document& document, JobPanels& jobs);

} // namespace tilewright
