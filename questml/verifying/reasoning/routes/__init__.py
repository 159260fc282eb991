"""Looking for routes through the formulas, which the engine then plays."""
