#include "engine/base/random.h"
#include "engine/project/setting_list.h"
#include "engine/train/ranks/rank_place.h"
#include "engine/train/ranks/work_division.h"

#include <QScopeGuard>
#include <QTest>

#include <algorithm>

using namespace tilewright;

namespace {

/// Sets variables given as NAME=VALUE, until the result is destroyed.
auto withVariables(const QString& assignments) {
    const QStringList list = assignments.split(' ');
    for (const QString& each : list) qputenv(qPrintable(each.section('=', 0, 0)), each.section('=', 1).toUtf8());
    return qScopeGuard([list] {
        for (const QString& each : list) qunsetenv(qPrintable(each.section('=', 0, 0)));
    });
}

} // namespace

class TestRankPlans : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsTheLaunchersVariables_data() {
        QTest::addColumn<QString>("variables");
        QTest::addColumn<QString>("expected");
        QTest::newRow("torchrun") << "WORLD_SIZE=16 RANK=11 LOCAL_RANK=3 LOCAL_WORLD_SIZE=8 MASTER_ADDR=a MASTER_PORT=9"
                                  << "11/16 at a:9 on cuda:3";
        QTest::newRow("one machine under its name")
            << "WORLD_SIZE=2 RANK=1 LOCAL_WORLD_SIZE=2 MASTER_ADDR=a MASTER_PORT=9"
            << "1/2 at 127.0.0.1:9 on cuda:1";
        const QString step = "SLURM_STEP_NUM_TASKS=8 SLURM_STEP_NUM_NODES=4 SLURM_PROCID=5 SLURM_LOCALID=1 "
                             "SLURM_JOB_ID=120345 SLURM_STEP_NODELIST=";
        QTest::newRow("srun") << step + "gpu[03-05,09]" << "5/8 at gpu03:20345 on cuda:1";
        QTest::newRow("two ranges") << step + "r[1,2]n[7-8],x[1]" << "5/8 at r1n7:20345 on cuda:1";
        QTest::newRow("a GPU for each task") << step + "a,b[1-3] CUDA_VISIBLE_DEVICES=1" << "5/8 at a:20345 on auto";
        QTest::newRow("a batch script") << "SLURM_NTASKS=8 SLURM_PROCID=0" << "0/1 at 127.0.0.1:0 on auto";
    }

    void readsTheLaunchersVariables() {
        QFETCH(const QString, variables);
        const auto restore = withVariables(variables);
        const RankPlace place = placeAmongRanks({});
        QTEST(QString("%1/%2 at %3:%4 on %5")
                  .arg(place.rank)
                  .arg(place.size)
                  .arg(place.host.c_str())
                  .arg(place.port)
                  .arg(withOwnMachinery({})[setting::kDevice].c_str()),
              "expected");
    }

    void dealsEveryItemOnceAndEvenly() {
        for (int hands = 1; hands < 40; ++hands) {
            Random random(hands, DrawSite::DropPath, {});
            std::vector<double> costs(static_cast<std::size_t>(200 * random.uniform()));
            std::ranges::generate(costs, [&] { return std::floor(1 / (random.uniform() + 0.02)) + 1; });
            std::vector<int> dealt(costs.size());
            double leastTotal = INFINITY;
            double mostWithoutCheapest = 0;
            for (const std::vector<std::size_t>& hand : dealEvenly(costs, hands)) {
                double total = 0;
                double cheapest = INFINITY;
                for (const std::size_t item : hand) {
                    ++dealt[item];
                    total += costs[item];
                    cheapest = std::min(cheapest, costs[item]);
                }
                leastTotal = std::min(leastTotal, total);
                mostWithoutCheapest = std::max(mostWithoutCheapest, total - cheapest);
            }
            QCOMPARE(std::ranges::count(dealt, 1), std::ssize(costs));
            QVERIFY(mostWithoutCheapest <= leastTotal);
        }
    }
};

QTEST_APPLESS_MAIN(TestRankPlans)
#include "test_rank_plans.moc"
