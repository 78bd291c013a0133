"""Estimating depth from two views."""

import cv2
import numpy as np

from visionq_site.demo.experiments.trial import Trial, gaussian, grey, with_noise
from visionq_site.demo.scenes.canvas import Array, Scene, X, Y, ramp, to_bytes

DISPARITIES = 16
FAR_TO_NEAR = ("#2a3c94", "#2a9cb8", "#7ccc6c", "#f8d848", "#e8502c")


def stereo_pair(scene: Scene) -> Trial:
    picture = scene.picture()
    disparity = 2 + 11 * (1 - scene.depth)
    # Depth cameras project a faint speckle, without which a clear sky or a plain wall could not be matched.
    lit = grey(picture) + 9 * gaussian(scene.random.standard_normal(X.shape), 0.7)
    views = (with_noise(view, 2, scene) for view in (lit, _right_view(lit, disparity)))
    # The matchers give up on a strip at the left as wide as their search.
    left, right = (np.pad(view, ((0, 0), (DISPARITIES, 0)), mode="edge") for view in views)
    semi_global = cv2.StereoSGBM.create(0, DISPARITIES, 3, P1=60, P2=400, disp12MaxDiff=DISPARITIES)
    flow = cv2.calcOpticalFlowFarneback(left, right, np.zeros((*left.shape, 2), np.float32), 0.5, 3, 15, 3, 5, 1.1, 0)
    estimates = {
        # OpenCV counts disparity in sixteenths of a pixel.
        "Block matching": cv2.StereoBM.create(DISPARITIES, 7).compute(left, right) / 16,
        "Farneback flow": np.abs(flow[..., 0]),
        "Semi-global": semi_global.compute(left, right) / 16,
    }
    outputs = {method: _coloured(estimate[:, DISPARITIES:]) for method, estimate in estimates.items()}
    return Trial(picture, _coloured(disparity), outputs)


def _right_view(left: Array, disparity: Array) -> Array:
    """Move each pixel left by its disparity. Where several land together, the nearest hides the others."""
    seen = np.full(X.shape, disparity.min(), np.float32)
    columns = (X - disparity).round().clip(0).astype(int)
    np.maximum.at(seen, (Y.astype(int), columns), disparity)
    return cv2.remap(left, X + cv2.medianBlur(seen, 3), Y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _coloured(disparity: Array) -> Array:
    """Black where no match was found."""
    return to_bytes(255 * ramp((disparity - 1) / 12, FAR_TO_NEAR) * (disparity >= 0)[..., None])
