#pragma once

#include "engine/scores/score_column.h"
#include "widgets/background_job.h"

namespace tilewright {

class Document;

/// Keeps the open project's columns of scores in step with its rows and with the disk, whoever writes there.
class ScoreKeeper : public QObject {
    Q_OBJECT
public:
    ScoreKeeper(const Document& document, QObject* parent);

    /// Throws Error.
    [[nodiscard]] std::filesystem::path folderToWrite() const;
    /// Empty while no project is open.
    [[nodiscard]] const std::filesystem::path& folder() const { return m_folder; }
    /// Reads the columns if they or the rows have changed. This happens by itself too, every few seconds.
    void refresh();

Q_SIGNALS:
    void changed(const std::shared_ptr<const Corpus>& corpus, const ScoreColumns& columns);
    /// folder() has changed.
    void moved();
    void failed(const QString& message);

private:
    void followHome();

    const Document& m_document;
    std::filesystem::path m_home;
    std::filesystem::path m_folder;
    std::shared_ptr<const Corpus> m_corpus; ///< that the columns were last read for
    std::uint64_t m_stamp = 0;              ///< of their files then
    BackgroundJob m_reading;
};

} // namespace tilewright
