#include "engine/ops/kernel_checks.h"
#include "tests/ops/host_block.h"

#include <QTest>

using namespace tilewright;
using test::HostBlock;

/// Runs the GPU's indexing, vector loads, reductions and barriers on the CPU; see host_block.cpp.
class TestBlockLanes : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void kernelsMatchAten() {
        for (const char* dtype : {"float32", "bfloat16"}) {
            const DeviceReport report = examineDevice("cpu", dtype);
            QVERIFY(HostBlock::threads() > 0); // the kernels did come this way
            for (const KernelCheck& check : report.checks)
                QVERIFY2(check.passed(), (check.name + " on " + report.device).c_str());
        }
    }

    void aMissingBarrierShows() {
        const auto lastThreadSees = [](bool waits) {
            int shared = 0;
            int seen = 0;
            HostBlock::run(64, 0, true, [&] {
                if (HostBlock::thread() == 0) shared = 7;
                if (waits) HostBlock::wait();
                if (HostBlock::thread() == 63) seen = shared;
            });
            return seen;
        };
        QCOMPARE(lastThreadSees(true), 7);
        QCOMPARE(lastThreadSees(false), 0);
    }

    void aBarrierThatSomeSkipShows() {
        const auto work = [] {
            if (HostBlock::thread() < 32) HostBlock::wait();
        };
        QVERIFY_THROWS_EXCEPTION(std::logic_error, HostBlock::run(64, 0, false, work));
    }
};

QTEST_APPLESS_MAIN(TestBlockLanes)
#include "test_block_lanes.moc"
