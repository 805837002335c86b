#include "app/cli/add_tokens.h"
#include "app/cli/stop_signals.h"
#include "app/engine/commands.h"
#include "engine/base/files.h"
#include "engine/model/vocabulary_resize.h"
#include "engine/project/setting_list.h"
#include "engine/text/model_files.h"

namespace tilewright {
namespace {

int addWithWeights(const Arguments& arguments) {
    const Job job = stoppedBySignals(arguments.job());
    StagedFolder out(arguments.text("--out"));
    const ModelLocation model = locateModel(arguments.overrides()[setting::kModel], ModelFiles::WithWeights, job);
    const Tokenizer before = Tokenizer::load(model.folder);
    const Tokenizer after = withRequestedTokens(before, arguments);
    after.save(out.path());
    copyConfigAndTemplate(model.folder, out.path());
    writeResizedWeights(model, before.size(), after.size(), out.path(), job);
    out.commit();
    printAddedTokens(before, after, arguments);
    return 0;
}

} // namespace

Command tokenizerAddWithWeightsCommand() {
    return tokenizerAddCommand(addWithWeights);
}

} // namespace tilewright
