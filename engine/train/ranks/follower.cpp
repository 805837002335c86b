#include "engine/train/ranks/follower.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/data/corpus_exclusion.h"
#include "engine/project/setting_list.h"
#include "engine/train/ranks/shards.h"
#include "engine/train/ranks/shared_scoring.h"
#include "engine/train/ranks/shared_steps.h"
#include "engine/train/stage_model.h"

namespace tilewright {
namespace {

/// The project's own, then each dataset's.
std::vector<std::string> settingsOf(const Project& project) {
    std::vector layers{project.settings.toJson().dump()};
    for (const DatasetSpec& dataset : project.datasets) layers.push_back(dataset.settings.toJson().dump());
    return layers;
}

Project withSettings(Project project, std::span<const std::string> layers) {
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
        Settings& settings = (layer == 0 ? project.settings : project.datasets.at(layer - 1).settings) = {};
        const Json values = Json::parse(layers[layer]);
        for (const auto& [key, value] : values.items()) settings.setFromJson(key, value);
    }
    return project;
}

void joinOver(std::span<const Preparation> legs) {
    Ranks& ranks = *legs.front().ranks;
    for (const Preparation& leg : legs) {
        for (const Corpus* corpus : {leg.corpus.get(), leg.validation.corpus.get()}) {
            const std::vector prints = ranks.exchange(corpus != nullptr ? corpus->fingerprint() : 0);
            if (const auto other = std::ranges::adjacent_find(prints, std::not_equal_to()); other != prints.end())
                fail("rank {} finds other rows or images than rank 0; every machine needs the same files",
                     other + 1 - prints.begin());
        }
    }
    ranks.connect(legs.front().device);
}

/// A follower's counterpart of the stage's trainer.
class StageFollower {
public:
    StageFollower(const Preparation& prepared, const RunFolder& run, int stage, Message& order)
        : m_prepared(prepared), m_edited(prepared), m_run(run), m_progress{.stage = stage},
          m_model(followStageModel(prepared, stage, order)),
          m_optimiser(m_model->parameters(), rateFactorsOf(context(prepared).plan())),
          m_memory(planMemory(*m_model, prepared.corpus->settings()[setting::kRecompute])) {}

    void obey(Order kind, Message& order) {
        Shards& shards = *Shards::of(m_model->parameters());
        switch (kind) {
        case Order::Restore: {
            const auto file = order.take<std::string>();
            return m_optimiser.restore(readSafetensors(file), order.take<std::int64_t>(), file);
        }
        case Order::BeginSteps: return beginSteps(order.take<std::string>());
        case Order::Step:
            m_progress.rewardSum = order.take<double>();
            m_progress.rewardCount = order.take<std::int64_t>();
            return sparingSharedFailures([&] { m_steps->follow(order); });
        case Order::Update: return void(m_optimiser.update(order.take<Optimiser::Step>()));
        case Order::Score: return sparingSharedFailures([&] { followScoring(context(m_prepared), m_memory, order); });
        case Order::RunBlocks: return shards.takeTurn(order.take<StackTurn>());
        case Order::SendValues: return void(shards.collect(order.take<Shards::Stretch>()));
        case Order::OpenRun:
        case Order::LoadStage: fail("an order came out of turn");
        }
    }

private:
    [[nodiscard]] StageContext context(const Preparation& prepared) const {
        return {prepared, m_run, m_progress, *m_model, m_job};
    }

    /// Rank 0 has thrown the same, and may yet want this rank's shard for a last checkpoint.
    void sparingSharedFailures(const std::function<void()>& work) const {
        try {
            work();
        } catch (const std::exception&) {
            if (!Shards::of(m_model->parameters())->failedTogether()) throw;
        }
    }

    void beginSteps(const std::string& journal) {
        m_steps.reset();
        m_progress.step = 1; // past the scoring of the reference, whose files rank 0 has written by now
        if (!m_objective) m_objective = objectiveOf(context(m_prepared), m_memory);
        if (std::exchange(m_journal, journal) != journal)
            m_edited.corpus = withLaterEdits(m_prepared.corpus, m_run, journal, m_job);
        m_steps = std::make_unique<SharedSteps>(context(m_edited), *m_objective, m_memory, nullptr);
    }

    const Preparation& m_prepared;
    Preparation m_edited;
    std::string m_journal;
    const RunFolder& m_run;
    Job m_job;
    Progress m_progress;
    std::unique_ptr<const Model> m_model;
    Optimiser m_optimiser;
    MemoryPlan m_memory;
    std::unique_ptr<const Objective> m_objective;
    std::unique_ptr<SharedSteps> m_steps;
};

[[noreturn]] void obeyOrders(const std::shared_ptr<Ranks>& ranks) {
    Message order = ranks->nextOrder();
    if (order.take<Order>() != Order::OpenRun || order.take<std::string>() != TILEWRIGHT_VERSION)
        fail("it is Tilewright {}, and rank 0 is another version", TILEWRIGHT_VERSION);
    const RunFolder run{order.take<std::string>()};
    const std::optional<Project> frozen = frozenProject(run);
    if (!frozen)
        fail("it cannot see {}; the run's folder must be on a disk that all machines share", run.path.string());
    Project project = withSettings(*frozen, order.take<std::vector<std::string>>());
    if (order.take<bool>()) project.settings.setFromText(setting::kDevice.key, "cpu"); // what `auto` was to rank 0
    std::vector<Preparation> legs =
        prepare(project, run, {.onNote = [](auto) {}, .onPlan = [](const auto&) {}, .ranks = ranks});
    for (Preparation& leg : legs) leg.base.weights.clear();
    joinOver(legs);

    std::unique_ptr<StageFollower> follower;
    while (true) {
        order = ranks->nextOrder();
        if (const auto kind = order.take<Order>(); kind != Order::LoadStage) {
            follower->obey(kind, order);
            continue;
        }
        const int stage = order.take<int>();
        follower.reset(); // two models may not fit
        follower = std::make_unique<StageFollower>(legOf(legs, stage), run, stage, order);
    }
}

} // namespace

void openOnFollowers(std::span<const Preparation> legs, const RunFolder& run, const Project* resumed) {
    const std::shared_ptr<Ranks>& ranks = legs.front().ranks;
    if (!ranks) return;
    ranks->jointly(Message::of(Order::OpenRun, std::string(TILEWRIGHT_VERSION), absolute(run.path).string(),
                               resumed != nullptr ? settingsOf(*resumed) : std::vector<std::string>(),
                               legs.front().device.place.is_cpu()),
                   [&] { joinOver(legs); });
}

void follow(const std::shared_ptr<Ranks>& ranks) {
    try {
        obeyOrders(ranks);
    } catch (const std::exception& error) {
        ranks->abandon(error);
    }
    std::terminate(); // abandon() does not return to a follower
}

} // namespace tilewright
