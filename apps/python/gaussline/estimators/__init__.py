"""Estimators in scikit-learn's style, for tables whose rows may come in any order. They need scikit-learn."""

from gaussline.estimators._classifier import DensityClassifier
from gaussline.estimators._density import JointDensity
from gaussline.estimators._gaussianizer import MarginalGaussianizer
from gaussline.estimators._ica import ICA

__all__ = ["ICA", "DensityClassifier", "JointDensity", "MarginalGaussianizer"]
