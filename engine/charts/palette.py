"""Colours that colour-blind readers can tell apart: Okabe and Ito's, with grey in place of yellow."""

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555")
INK = "#1D1C1D"
FAINT = "#B8B8B8"
