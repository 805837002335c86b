#include "widgets/settings/setting_words.h"

#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QCoreApplication>
#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tilewright {
namespace {

struct SettingWords {
    Q_DECLARE_TR_FUNCTIONS(SettingWords)
};

QString limitText(double limit) {
    return limit == std::floor(limit) ? countText(static_cast<qint64>(limit)) : QLocale().toString(limit);
}

} // namespace

std::vector<SettingGroup> settingGroups() {
    using enum SettingScope;
    struct Rule {
        SettingScope scope;
        QString title;
        const char* keys; ///< the first rule that matches takes a setting
    };
    const std::vector<Rule> rules{
        {Project, SettingWords::tr("Model and template"), "model|adapter|template|system_text|supervise"},
        {Project, SettingWords::tr("Tiles"), "m.._tiles|thumbnail"},
        {Project, SettingWords::tr("Packs"), "max_length|pack.*"},
        {Project, SettingWords::tr("Documents and videos"), "pdf_dpi|m.._frames|fetched_media"},
        {Project, SettingWords::tr("Validation and samples"), "val.*|sample_.*"},
        {Project, SettingWords::tr("Checkpoints and records"), "save_every|keep_(last|best)|token_losses_mib"},
        {Project, SettingWords::tr("Curation rules"), "rule_.*|evaluation_set"},
        {Project, SettingWords::tr("Running"), ".*"},
        {Dataset, SettingWords::tr("Source and use"), "(?!map_|key_order|row_).*"},
        {Dataset, SettingWords::tr("Field mapping"), ".*"},
        {Stage, SettingWords::tr("What is trained"), "train_.*|decoder"},
        {Stage, SettingWords::tr("Length and batch"), "schedule|.*steps|epochs|packs_per_step"},
        {Stage, SettingWords::tr("Optimiser"), "lr.*|weight_decay|drop_path|clip_norm"},
        {Stage, SettingWords::tr("LoRA and precision"), "lora_.*|four_bit|fp8"},
        {Stage, SettingWords::tr("Replay"), "replay.*"},
        {Stage, SettingWords::tr("Loss"), ".*"},
    };
    std::vector<const SettingSpec*> left;
    for (const SettingSpec& spec : allSettings()) left.push_back(&spec);
    std::vector<SettingGroup> groups;
    for (const Rule& rule : rules) {
        const QRegularExpression keys(QRegularExpression::anchoredPattern(QLatin1String(rule.keys)));
        const auto others = std::ranges::stable_partition(left, [&](const SettingSpec* spec) {
            return spec->scope == rule.scope && keys.match(toQString(spec->key)).hasMatch();
        });
        groups.push_back({rule.title, rule.scope, {left.begin(), others.begin()}});
        left.erase(left.begin(), others.begin());
    }
    return groups;
}

QString rangeText(const SettingSpec& spec) {
    constexpr double kUnbounded = 1e9;
    if (spec.maximum <= spec.minimum) return {};
    const QString unit = engineText(spec.unit);
    if (spec.maximum >= kUnbounded)
        return SettingWords::tr("%1 or more %2").arg(limitText(spec.minimum), unit).trimmed();
    return SettingWords::tr("%1 to %2 %3").arg(limitText(spec.minimum), limitText(spec.maximum), unit).trimmed();
}

QString explanationOf(const SettingSpec& spec) {
    const QString range = rangeText(spec);
    return engineText(spec.help) + '\n' + (range.isEmpty() ? range : range + QStringLiteral(" · ")) +
           toQString(spec.key);
}

QString valueText(const SettingValue& value) {
    if (const auto* isOn = std::get_if<bool>(&value)) return *isOn ? SettingWords::tr("yes") : SettingWords::tr("no");
    if (const auto* count = std::get_if<std::int64_t>(&value)) return countText(*count);
    return toQString(toText(value));
}

} // namespace tilewright
