#include "widgets/settings/setting_form.h"

#include "engine/project/setting_list.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/settings/setting_field.h"
#include "widgets/settings/setting_words.h"

#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <QSet>
#include <QShortcut>
#include <QToolButton>

#include <algorithm>

namespace tilewright {
namespace {

constexpr int kLongestValue = 80;

QToolButton* switchButton(const QString& text, const QString& tip) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setToolTip(tip);
    button->setCheckable(true);
    return button;
}

QLabel* groupHeading(const QString& title) {
    QLabel* heading = headingLabel(title, 0.9);
    QFont font = heading->font();
    font.setCapitalization(QFont::AllUppercase);
    heading->setFont(font);
    heading->setForegroundRole(QPalette::Link);
    heading->setContentsMargins(0, 10, 0, 1);
    return heading;
}

} // namespace

SettingForm::SettingForm(QWidget* stageData, QWidget* templateButton)
    : m_form(new QGridLayout), m_search(new QLineEdit),
      m_changedOnly(switchButton(tr("Changed"), tr("List only what differs from the checkpoint, preset or default."))),
      m_explains(switchButton(tr("Explain"), tr("Show each setting's explanation and range below it."))),
      m_stageHeading(groupHeading(tr("Datasets"))), m_stageData(stageData) {
    for (QWidget* control : std::initializer_list<QWidget*>{m_search, m_changedOnly, m_explains})
        control->setParent(this); // Tab reaches them before the fields
    m_search->setAccessibleName(tr("Search the settings"));
    m_search->setPlaceholderText(tr("Search"));
    m_form->setContentsMargins(2, 0, 0, 0);
    m_form->setVerticalSpacing(3);
    m_form->setColumnStretch(1, 1);
    m_form->setAlignment(Qt::AlignTop);
    addAcross(m_stageHeading);
    addAcross(stageData);
    for (const SettingGroup& group : settingGroups()) {
        QLabel* heading = groupHeading(group.title);
        addAcross(heading);
        for (const SettingSpec* spec : group.specs) {
            addLine(*spec, heading);
            if (spec->key == setting::kTemplate.key)
                static_cast<QBoxLayout*>(m_lines.back().field->layout())->insertWidget(1, templateButton);
        }
    }
    auto* page = new QWidget;
    page->setLayout(m_form);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setWidgetResizable(true);
    scroller->setWidget(page);
    m_body = new MessageStack(scroller);
    QHBoxLayout* controls = layOutPanel(this, m_body);
    layout()->setContentsMargins({});
    controls->addWidget(m_search, 1);
    controls->addWidget(m_changedOnly);
    controls->addWidget(m_explains);

    connect(m_search, &QLineEdit::textChanged, this, &SettingForm::showLines);
    new QShortcut(Qt::Key_Escape, m_search, m_search, &QLineEdit::clear, Qt::WidgetShortcut);
    for (const QToolButton* button : {m_changedOnly, m_explains})
        connect(button, &QToolButton::toggled, this, &SettingForm::showLines);
    connect(m_body, &MessageStack::nextStepRequested, this, [this] {
        const std::optional<SettingScope> scope = otherScopeWithMatches();
        m_changedOnly->setChecked(false);
        scope ? Q_EMIT scopeRequested(*scope) : m_search->clear();
    });
}

void SettingForm::addAcross(QWidget* widget) {
    m_form->addWidget(widget, m_form->rowCount(), 0, 1, 2);
}

void SettingForm::addLine(const SettingSpec& spec, QLabel* heading) {
    const Line line{new SettingField(spec), heading, noteLabel()};
    m_lines.push_back(line);
    if (spec.path != PathKind::None || spec.key == setting::kSystemText.key) {
        addAcross(line.field->label()); // long text gets the whole width
        addAcross(line.field);
    } else {
        const int row = m_form->rowCount();
        m_form->addWidget(line.field->label(), row, 0);
        m_form->addWidget(line.field, row, 1);
    }
    line.note->setContentsMargins(10, 0, 0, 3);
    addAcross(line.note);
    connect(line.field, &SettingField::entered, this,
            [this, &spec](const QString& text) { Q_EMIT entered(spec, text); });
    connect(line.field, &SettingField::resetRequested, this, [this, &spec] { Q_EMIT entered(spec, std::nullopt); });
    connect(line.field, &SettingField::focused, this, [this, &spec] { Q_EMIT focused(spec); });
}

void SettingForm::present(SettingLayers layers) {
    m_layers = std::move(layers);
    for (const Line& line : m_lines)
        if (const SettingSpec& spec = line.field->spec(); spec.scope == m_layers.scope)
            line.field->setValue(m_layers.inEffect.value(spec.key), !m_layers.own.has(spec.key));
    showLines();
}

void SettingForm::startSearch() {
    m_search->setFocus(Qt::ShortcutFocusReason);
    m_search->selectAll();
}

bool SettingForm::matches(const Line& line) const {
    const QString text = QStringList{line.field->label()->text(), line.heading->text(),
                                     explanationOf(line.field->spec()), toQString(line.field->spec().option)}
                             .join(' ');
    return std::ranges::all_of(m_search->text().split(' '),
                               [&text](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QString SettingForm::inheritedText(const SettingSpec& spec) const {
    const SettingValue inherited = m_layers.inherited.value(spec.key);
    if (inherited == m_layers.inEffect.value(spec.key)) return {};
    QString value = valueText(inherited).simplified();
    if (value.size() > kLongestValue) value = value.left(kLongestValue) + u'…';
    if (!m_layers.inherited.has(spec.key)) return value.isEmpty() ? value : tr("The default is %1").arg(value);
    return (spec.scope == SettingScope::Stage ? tr("The preset has %1") : tr("The checkpoint has %1")).arg(value);
}

void SettingForm::showLines() {
    QSet<QLabel*> headings;
    for (const Line& line : m_lines) {
        const SettingSpec& spec = line.field->spec();
        const bool isChanged = m_layers.inherited.value(spec.key) != m_layers.inEffect.value(spec.key);
        const bool isShown =
            spec.scope == m_layers.scope && matches(line) && (isChanged || !m_changedOnly->isChecked());
        QStringList notes{inheritedText(spec), m_explains->isChecked() ? explanationOf(spec) : QString()};
        notes.removeAll(QString());
        if (isShown) line.note->setText(notes.join('\n'));
        if (isShown) headings << line.heading;
        line.field->setVisible(isShown);
        line.field->label()->setVisible(isShown);
        line.note->setVisible(isShown && !notes.empty());
    }
    for (const Line& line : m_lines) line.heading->setVisible(headings.contains(line.heading));
    for (QWidget* part : {m_stageHeading, m_stageData})
        part->setVisible(m_layers.scope == SettingScope::Stage && m_search->text().isEmpty());
    headings.empty() ? showWithoutMatches() : m_body->showContent();
}

std::optional<SettingScope> SettingForm::otherScopeWithMatches() const {
    if (m_search->text().isEmpty()) return std::nullopt;
    for (const Line& line : m_lines)
        if (line.field->spec().scope != m_layers.scope && matches(line)) return line.field->spec().scope;
    return std::nullopt;
}

void SettingForm::showWithoutMatches() {
    const std::optional<SettingScope> other = otherScopeWithMatches();
    if (!other)
        m_body->showMessage(m_search->text().isEmpty() ? tr("Nothing is changed here.") : tr("No setting matches."),
                            tr("Show All Settings"));
    else if (other == SettingScope::Project)
        m_body->showMessage(tr("That is a setting of the project."), tr("Show the Project's"));
    else if (other == SettingScope::Dataset)
        m_body->showMessage(tr("That is a setting of each dataset."), tr("Show a Dataset's"));
    else
        m_body->showMessage(tr("That is a setting of each stage."), tr("Show a Stage's"));
}

} // namespace tilewright
