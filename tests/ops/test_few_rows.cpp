#include "engine/ops/decoding.h"

#include <ATen/Context.h>
#include <ATen/ops/randn.h>

#include <QTest>

using namespace tilewright;

class TestFewRows : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRowsProductIsTheSameInAnyBatch() {
        at::manual_seed(0);
        for (const at::ScalarType dtype : {at::kBFloat16, at::kFloat}) {
            for (const auto& [inner, columns] : {std::pair{576, 203}, {32, 16}, {70, 9}}) {
                const at::Tensor input = at::randn({ops::kFewRows, inner}, dtype);
                const at::Tensor weight = at::randn({columns, inner}, dtype);
                const at::Tensor expected = input.to(at::kDouble).mm(weight.to(at::kDouble).t());
                for (const int rows : {2, 11, 16, 17, 33, 50, ops::kFewRows}) {
                    const at::Tensor together = ops::project(input.narrow(0, 0, rows), weight);
                    QVERIFY(together.to(at::kDouble).allclose(expected.narrow(0, 0, rows), 0.005, 0.001));
                    for (int row = 0; row < rows; ++row)
                        QVERIFY(ops::project(input.narrow(0, row, 1), weight).equal(together.narrow(0, row, 1)));
                }
            }
        }
    }
};

QTEST_APPLESS_MAIN(TestFewRows)
#include "test_few_rows.moc"
