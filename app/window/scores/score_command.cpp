#include "app/window/scores/score_command.h"

#include "app/window/scores/score_form.h"
#include "engine/base/files.h"
#include "widgets/plain_text.h"

#include <QRegularExpression>
#include <fmt/format.h>

namespace tilewright {
namespace {

/// Named after the address, so that a key which is still set for another server is not sent to this one.
QString keyVariableOf(const ServerJudge& server) {
    return "KEY_" + toQString(Endpoint(server.address).origin).toUpper().replace(QRegularExpression("[^A-Z0-9]+"), "_");
}

QStringList optionsOf(const ServerJudge& server) {
    QStringList options{option("address", toQString(server.address)), option("judge", toQString(server.model)),
                        option("at-once", QString::number(server.requestsAtOnce))};
    if (!server.key.empty()) options << option("key-variable", keyVariableOf(server));
    if (server.allowsPlainKey) options << "--plain-http";
    return options;
}

QStringList optionsOf(const ScoreFile& file) {
    QStringList options{pathArgument(file.path)};
    for (const auto& [name, value] : {std::pair("field", file.field), {"key", file.key}, {"dataset", file.dataset}})
        if (!value.empty()) options << option(name, toQString(value));
    return options;
}

} // namespace

CommandMaker scoreCommand(const ScoreForm& form, JudgeOrder order, const Project& project) {
    QStringList options{option("store", pathArgument(order.folder)),
                        option("others", toQString(kOtherScoresNames.at(static_cast<std::size_t>(order.others))))};
    if (!order.column.empty()) options << option("column", toQString(order.column));
    if (form.source() == ScoreSource::Imported)
        return commandOnProject({"curate", "import-scores"}, project, optionsOf(form.file()) + options);

    const bool isLoss = form.source() == ScoreSource::Loss;
    if (order.retries) options << "--retry";
    if (form.source() == ScoreSource::Server)
        options << optionsOf(form.server());
    else if (!form.model().isEmpty())
        options << option(isLoss ? "model" : "judge", form.model());
    if (!isLoss)
        options << option("for", toQString(order.criterion))
                << option("pictures", toQString(kJudgedMediaNames.at(static_cast<std::size_t>(order.media))))
                << option("max-new-tokens", QString::number(form.server().mostTokens));
    return [make = commandOnProject({"curate", isLoss ? "loss" : "judge"}, project, options),
            rows = std::move(order.rows)](const CommandFiles& files) {
        writeFile(files / "rows", fmt::to_string(fmt::join(rows, "\n")));
        return make(files) << option("row-list", pathArgument(files / "rows"));
    };
}

} // namespace tilewright
