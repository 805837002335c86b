#include "widgets/settings/setting_field.h"

#include "engine/project/setting_list.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/settings/setting_words.h"
#include "widgets/settings/template_box.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QSpinBox>
#include <QToolButton>

namespace tilewright {
namespace {

/// The engine names its units in the English plural. Their translations have one form, and stay as they are.
QString unitAfter(int count, const QString& unit) {
    if (count != 1 || !unit.endsWith(u's')) return unit;
    return unit.chopped(unit.endsWith(u"sses") ? 2 : 1);
}

} // namespace

SettingField::SettingField(const SettingSpec& spec)
    : m_spec(spec), m_label(plainLabel(engineText(spec.label))), m_editor(makeEditor()), m_reset(new QToolButton) {
    m_editor->setObjectName(toQString(spec.key));
    m_editor->setAccessibleName(m_label->text());
    m_editor->setAccessibleDescription(explanationOf(spec));
    m_editor->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_editor->setMinimumWidth(6 * fontMetrics().horizontalAdvance('0'));
    m_editor->setFocusPolicy(Qt::StrongFocus);
    m_editor->installEventFilter(this);
    m_label->setBuddy(m_editor);
    m_label->setToolTip(plainToolTip(explanationOf(spec)));
    setToolTip(m_label->toolTip());

    m_reset->setText(QStringLiteral("↺"));
    m_reset->setAutoRaise(true);
    m_reset->setAccessibleName(tr("Reset %1").arg(m_label->text()));
    m_reset->setToolTip(tr("Go back to the inherited value"));
    QSizePolicy keepsItsRoom = m_reset->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_reset->setSizePolicy(keepsItsRoom);
    connect(m_reset, &QToolButton::clicked, this, &SettingField::resetRequested);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_editor, 1);
    if (const QString unit = engineText(spec.unit);
        std::holds_alternative<double>(spec.defaultValue) && !m_label->text().contains(unit, Qt::CaseInsensitive))
        row->addWidget(plainLabel(' ' + unit));
    row->addWidget(m_reset);
}

QWidget* SettingField::makeEditor() {
    if (std::holds_alternative<bool>(m_spec.defaultValue)) {
        auto* box = new QCheckBox;
        m_display = [box](const SettingValue& value) {
            box->setChecked(std::get<bool>(value));
            box->setText(box->isChecked() ? tr("yes") : tr("no"));
        };
        connect(box, &QCheckBox::clicked, this, [this](bool checked) { Q_EMIT entered(toQString(toText(checked))); });
        return box;
    }
    if (m_spec.key == setting::kTemplate.key) {
        auto* box = new TemplateBox;
        m_display = [box](const SettingValue& value) { box->setTemplate(toQString(toText(value))); };
        connect(box, &TemplateBox::chosen, this, &SettingField::entered);
        return box;
    }
    if (!m_spec.choices.empty()) {
        auto* box = new QComboBox;
        for (const std::string_view choice : m_spec.choices) box->addItem(toQString(choice));
        m_display = [box](const SettingValue& value) { box->setCurrentText(toQString(toText(value))); };
        connect(box, &QComboBox::textActivated, this, &SettingField::entered);
        return box;
    }
    if (std::holds_alternative<std::int64_t>(m_spec.defaultValue) &&
        m_spec.maximum <= std::numeric_limits<int>::max()) {
        auto* box = new QSpinBox;
        box->setRange(static_cast<int>(m_spec.minimum), static_cast<int>(m_spec.maximum));
        box->setKeyboardTracking(false);
        box->setGroupSeparatorShown(true);
        // A default at the bottom of a range that admits no real count stands for a rule, which the help gives.
        if (box->minimum() <= 0 && box->minimum() == std::get<std::int64_t>(m_spec.defaultValue))
            box->setSpecialValueText(tr("auto"));
        if (const QString unit = engineText(m_spec.unit);
            !unit.isEmpty() && !m_label->text().contains(unit, Qt::CaseInsensitive)) {
            const auto showUnit = [box, unit](int count) { box->setSuffix(u' ' + unitAfter(count, unit)); };
            showUnit(box->value());
            connect(box, &QSpinBox::valueChanged, box, showUnit);
        }
        m_display = [box](const SettingValue& value) {
            if (box->value() != std::get<std::int64_t>(value))
                box->setValue(static_cast<int>(std::get<std::int64_t>(value)));
        };
        connect(box, &QSpinBox::valueChanged, this, [this](int value) { Q_EMIT entered(QString::number(value)); });
        return box;
    }
    return makeTextEditor();
}

QWidget* SettingField::makeTextEditor() {
    auto* line = new QLineEdit;
    line->setMaxLength(std::numeric_limits<int>::max());
    m_display = [this, line](const SettingValue& value) {
        if (line->isModified()) return; // a corpus that arrives must not take away what is being typed
        line->setText(toQString(toText(value)));
        if (m_spec.path == PathKind::None) line->setCursorPosition(0);
    };
    connect(line, &QLineEdit::editingFinished, this, [this, line] {
        if (!line->isModified()) return;
        line->setModified(false);
        Q_EMIT entered(line->text());
    });
    if (m_spec.path != PathKind::None) {
        QAction* action = line->addAction(style()->standardIcon(QStyle::SP_DirOpenIcon), QLineEdit::TrailingPosition);
        action->setText(tr("Browse"));
        connect(action, &QAction::triggered, this, &SettingField::browse);
    }
    return line;
}

void SettingField::browse() {
    const QString path = m_spec.path == PathKind::Folder || m_spec.path == PathKind::NameOrFolder
                             ? QFileDialog::getExistingDirectory(this, m_label->text())
                             : QFileDialog::getOpenFileName(this, m_label->text());
    if (!path.isEmpty()) Q_EMIT entered(path);
}

void SettingField::setValue(const SettingValue& value, bool inherited) {
    const QSignalBlocker notTheUser(this);
    m_display(value);
    QFont slant;
    slant.setItalic(inherited);
    m_editor->setFont(slant);
    QFont weight;
    weight.setBold(!inherited);
    m_label->setFont(weight);
    if (inherited && m_reset->hasFocus()) m_editor->setFocus();
    m_reset->setVisible(!inherited && m_spec.key != setting::kAnnotation.key);
}

bool SettingField::eventFilter(QObject* /*editor*/, QEvent* event) {
    if (event->type() == QEvent::FocusIn) Q_EMIT focused();
    if (event->type() == QEvent::ShortcutOverride) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (!key->matches(QKeySequence::Undo) && !key->matches(QKeySequence::Redo)) return false;
        finishTyping();
        return true; // these keys belong to the project's history, and not to the editor's own
    }
    if (event->type() != QEvent::Wheel || m_editor->hasFocus()) return false;
    event->ignore(); // scrolling the form must not change a value on the way
    return true;
}

} // namespace tilewright
