"""Linear models, solved exactly. scikit-learn’s defaults are too loose or too slow for these sliders."""
