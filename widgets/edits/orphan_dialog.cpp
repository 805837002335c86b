#include "widgets/edits/orphan_dialog.h"

#include "engine/data/edits/orphan.h"
#include "widgets/edits/edit_request.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"
#include "widgets/translation.h"

#include <QAbstractButton>
#include <QBoxLayout>
#include <QCoreApplication>
#include <QDialog>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QTableView>

namespace tilewright {
namespace {

class OrphanModel : public QAbstractTableModel {
    Q_DECLARE_TR_FUNCTIONS(OrphanModel)
public:
    OrphanModel(std::shared_ptr<const Corpus> corpus, QObject* parent)
        : QAbstractTableModel(parent), m_corpus(std::move(corpus)) {}

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_corpus->orphans().size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : 4; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        if (!index.isValid() || role != Qt::DisplayRole) return {};
        const Orphan& orphan = m_corpus->orphans()[index.row()];
        return QStringList{toQString(orphan.dataset()), QString::number(orphan.row().line),
                           toQString(describe(orphan.operation->change)), engineText(describe(orphan.cause))}
            .value(index.column());
    }
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
        if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
        return QStringList{tr("Dataset"), tr("Former line"), tr("Edit"), tr("Cause")}.value(section);
    }

private:
    std::shared_ptr<const Corpus> m_corpus;
};

} // namespace

void showOrphans(const std::shared_ptr<const Corpus>& corpus, Selection& selection, QWidget* parent) {
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(OrphanModel::tr("Orphaned Edits"));
    auto* table = new QTableView;
    setUpRowTable(table, OrphanModel::tr("Orphaned edits"));
    table->setModel(new OrphanModel(corpus, table));
    const int digit = dialog->fontMetrics().horizontalAdvance('0');
    for (int column = 0; const int digits : {16, 12, 30}) table->setColumnWidth(column++, digits * digit);
    table->horizontalHeader()->setStretchLastSection(true);
    auto* text = new QPlainTextEdit;
    text->setAccessibleName(OrphanModel::tr("Text of the orphaned edit"));
    text->setPlaceholderText(OrphanModel::tr("Select the edit of a turn to copy its text."));
    text->setReadOnly(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(OrphanModel::tr("Dismiss All"), QDialogButtonBox::ActionRole);
    auto* column = new QVBoxLayout(dialog);
    column->addWidget(noteLabel(OrphanModel::tr("These edits are not applied, since it is not certain where they "
                                                "belong. Each applies again if its row comes back.")));
    column->addWidget(table, 3);
    column->addWidget(text, 1);
    column->addWidget(buttons);
    dialog->resize(110 * digit, 26 * dialog->fontMetrics().height());

    QObject::connect(table->selectionModel(), &QItemSelectionModel::currentRowChanged, text,
                     [text, corpus](const QModelIndex& index) {
                         if (index.isValid()) text->setPlainText(toQString(corpus->orphans()[index.row()].text()));
                     });
    QObject::connect(buttons, &QDialogButtonBox::clicked, dialog, [=, &selection](QAbstractButton* button) {
        dialog->close();
        if (buttons->buttonRole(button) == QDialogButtonBox::ActionRole)
            Q_EMIT selection.editRequested({corpus, {}, change::Dismiss()});
    });
    dialog->open();
}

} // namespace tilewright
