#include "app/window/flat_style.h"
#include "app/window/language.h"
#include "app/window/main_window.h"
#include "app/window/theme.h"
#include "engine/remote/run_address.h"
#include "widgets/plain_text.h"

#include <QApplication>
#include <QCommandLineParser>

#include <iostream>

int main(int argc, char** argv) {
    using tilewright::MainWindow;
    constexpr const char* kScaleVariable = "QT_SCALE_FACTOR";
    QApplication::setOrganizationName(QStringLiteral("tilewright"));
    QApplication::setApplicationName(QStringLiteral("Tilewright"));
    QApplication::setApplicationVersion(QStringLiteral(TILEWRIGHT_VERSION));
    const bool zooms = tilewright::chosenZoom() != 100 && !qEnvironmentVariableIsSet(kScaleVariable);
    if (zooms) qputenv(kScaleVariable, QByteArray::number(tilewright::chosenZoom() / 100.0));
    const QApplication application(argc, argv);
    if (zooms) qunsetenv(kScaleVariable); // programs that this one starts have their own
    QApplication::setStyle(new tilewright::FlatStyle);
    const tilewright::DesktopScheme desktop;
    const tilewright::Language language;

    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addPositionalArgument(QStringLiteral("PATH"),
                                 MainWindow::tr("A project, meta file, dataset, run folder or HOST:RUN."),
                                 QStringLiteral("[PATH]"));
    parser.process(application);
    const QStringList paths = parser.positionalArguments();
    if (paths.size() > 1) parser.showHelp(2);

    tilewright::RunAddress address;
    try {
        if (!paths.isEmpty()) address = tilewright::parseRunAddress(tilewright::toPath(paths.first()).native());
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }

    MainWindow window;
    window.show();
    if (address.isRemote()) {
        window.openRemote(address);
    } else if (!address.path.empty()) {
        window.open(std::filesystem::absolute(address.path));
    }
    return QApplication::exec();
}
