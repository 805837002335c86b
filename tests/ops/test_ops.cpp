#include "engine/base/files.h"
#include "engine/ops/fp8.h"
#include "engine/ops/fused.h"
#include "engine/ops/gpu_probe.h"
#include "engine/ops/kernel_checks.h"
#include "engine/ops/kernels/fp8.h"
#include "tests/support/scratch.h"
#include "tests/support/test_device.h"

#include <ATen/ops/ones.h>

#include <QTest>

using namespace tilewright;

class TestOps : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void kernelsMatchAten_data() {
        QTest::addColumn<QString>("dtype");
        QTest::newRow("float32") << "float32";
        QTest::newRow("bfloat16") << "bfloat16";
    }

    void kernelsMatchAten() {
        QFETCH(QString, dtype);
        const Device device = test::testDevice(dtype.toStdString());
        std::vector<KernelCheck> checks = checkKernels(device);
        std::ranges::copy(checkFp8(device), std::back_inserter(checks));
        QVERIFY(checks.size() > 20);
        for (const KernelCheck& check : checks)
            QVERIFY2(check.passed(), (check.name + ": " + std::to_string(check.error)).c_str());
    }

    void anErrorOfNanFails() { QVERIFY(!(KernelCheck{"", std::nan(""), 1}.passed())); }

    void exponentialIsAccurate() {
        for (int step = -8600; step < 8700; ++step) {
            const float x = static_cast<float>(step) * 0.01013F;
            if (x < -87 || x > 88) continue;
            QVERIFY(std::abs((kernels::exponential(x) / std::exp(static_cast<double>(x))) - 1) < 2e-7);
        }
        QCOMPARE(kernels::exponential(-1e30F), 0.0F);
        QVERIFY(std::isnan(kernels::exponential(std::nanf(""))));
    }

    void everyNanSurvivesRounding() {
        for (const std::uint32_t bits : {0x7FFFFFFFU, 0xFFFFFFFFU, 0x7F800001U}) {
            kernels::Bf16 stored{};
            kernels::write(stored, std::bit_cast<float>(bits));
            QVERIFY(std::isnan(kernels::read(stored)));
        }
    }

    void fp8RoundsEveryBfloat16AsAtenDoes() {
        for (std::uint32_t bits = 0; bits <= 0xFFFF; ++bits) {
            const float value = kernels::read(static_cast<kernels::Bf16>(bits));
            if (std::abs(value) < 128) QCOMPARE(kernels::kE4M3.codeOf(value), c10::Float8_e4m3fn(value).x);
            if (std::abs(value) < 32768) QCOMPARE(kernels::kE5M2.codeOf(value), c10::Float8_e5m2(value).x);
        }
    }

    void fp8HidesNothingThatIsNotFinite() {
        const Device device = test::testDevice("bfloat16");
        for (const bool isGradient : {false, true}) {
            for (const double bad : {std::nan(""), std::numeric_limits<double>::infinity()}) {
                const at::Tensor matrix = at::ones({3, 16}, device.options());
                matrix[1][5].fill_(bad);
                const ops::Fp8 cast = ops::toFp8(matrix, {.straight = true, .isGradient = isGradient});
                QVERIFY(std::isnan(cast.straight.cpu().to(at::kFloat)[1][5].item<float>()));
            }
            const ops::Fp8 zeros = ops::toFp8(at::ones({3, 16}, device.options()).zero_(), {true, false, isGradient});
            QCOMPARE(zeros.straight.to(at::kFloat).mul(zeros.scale).abs().max().item<float>(), 0.0F);
        }
    }

    void refusesFp8OnAGpuWithoutIt() {
        QVERIFY(
            whyGpuHasNoFp8({.architecture = 80, .name = "A100"}, true)->starts_with("A100 has compute capability 8.0"));
        QVERIFY(whyGpuHasNoFp8({.architecture = 90}, false)->find("--dtype bfloat16") != std::string::npos);
        QVERIFY(!whyGpuHasNoFp8({.architecture = 89}, true));
    }

    void aNanLogitSpoilsItsRowAlone() {
        const Device device = test::testDevice("bfloat16");
        const at::Tensor logits = at::ones({2, 100}, device.options());
        logits[0][77].fill_(std::nan(""));
        const at::Tensor losses = ops::crossEntropy(logits, 100, device.upload(std::vector<std::int64_t>{3, 3}), {});
        QVERIFY(std::isnan(losses[0].item<float>()));
        QCOMPARE(losses[1].item<float>(), std::log(100.0F));
    }

    void findsAGpuWithoutItsDriver() {
        const test::Scratch root;
        const auto plugIn = [&](const char* slot, const char* vendor, const char* kind) {
            const std::filesystem::path folder = root / "sys/bus/pci/devices" / slot;
            std::filesystem::create_directories(folder);
            writeFile(folder / "vendor", vendor);
            writeFile(folder / "class", kind);
        };
        QVERIFY(!hasNvidiaGpu(root.path()));
        plugIn("0", "0x8086\n", "0x030000\n");
        plugIn("1", "0x10de\n", "0x040300\n"); // a sound device
        QVERIFY(!hasNvidiaGpu(root.path()));
        plugIn("2", "0x10de\n", "0x030200\n");
        QVERIFY(hasNvidiaGpu(root.path()));
    }

    void namesCauseAndRemedy() {
        const auto says = [](const CudaProbe& probe, int device, bool hasCuda, const char* words) {
            return whyGpuIsUnusable(probe, device, hasCuda).value_or("").find(words) != std::string::npos;
        };
        const CudaProbe sound{.runtimeVersion = 13000, .driverVersion = 13010, .deviceCount = 1};
        QVERIFY(!whyGpuIsUnusable(sound, 0, true));
        QVERIFY(says({}, 0, true, "without nvcc"));
        QVERIFY(says(sound, 0, false, "TILEWRIGHT_LIBTORCH"));
        QVERIFY(says(sound, 1, true, "no cuda:1"));
        QVERIFY(says({.runtimeVersion = 13000}, 0, true, "no NVIDIA driver"));
        QVERIFY(
            says({.runtimeVersion = 13000, .driverVersion = 12040}, 0, true, "CUDA 12.4 and this program needs 13.0"));
        QVERIFY(says({.runtimeVersion = 13000, .driverVersion = 13000, .name = "P100", .failure = "no kernel image"}, 0,
                     true, "\"no kernel image\" for P100"));
    }
};

QTEST_APPLESS_MAIN(TestOps)
#include "test_ops.moc"
