"""The models' colours on white, in the window and in print: Okabe and Ito's colour-blind-safe set, darkened."""

MODEL_COLORS = ("#0072b2", "#d55e00", "#009e73", "#c0609b", "#b98000", "#3a9fd6", "#332288", "#4d4d4d")


COLOR_NAMES = dict(
    zip(MODEL_COLORS, ("Blue", "Orange", "Green", "Pink", "Ochre", "Sky blue", "Indigo", "Dark grey"), strict=True)
) | {"#000000": "Black"}
