#pragma once

#include "engine/curves/run_curves.h"

class QCPAxis;

namespace tilewright {

// Both take the font and the colours of the axis's plot.

void setUpStepAxis(QCPAxis& axis);
/// Fits the axis to `values`.
void setUpValueAxis(QCPAxis& axis, Quantity quantity, const Summary& values, bool isLogarithmic);

} // namespace tilewright
