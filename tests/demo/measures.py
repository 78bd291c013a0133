"""For each leaf that the demo uses, how far an output falls short of its reference in that respect."""

import cv2
import numpy as np


def grey(picture):
    return picture.mean(axis=2)


def smoothed(values, sigma):
    return cv2.GaussianBlur(values, (0, 0), sigma)


def fine_structure(picture):
    return grey(picture) - smoothed(grey(picture), 1.5)


def slope(picture):
    return np.hypot(*np.gradient(grey(picture)))


def overall_error(output, reference):
    return np.abs(output - reference).mean()


def grain_where_flat(output, reference):
    return (output - reference)[smoothed(slope(reference), 2) < 2].std()


def softness(output, reference):
    return np.square(slope(reference)).mean() / np.square(slope(output)).mean()


def brightness_error(output, reference):
    return abs(output.mean() - reference.mean())


def contrast_error(output, reference):
    return abs(grey(output).std() / output.mean() - grey(reference).std() / reference.mean())


def chroma_error(output, reference):
    return overall_error(output - grey(output)[..., None], reference - grey(reference)[..., None])


def unevenness(output, reference):
    return np.log(smoothed(grey(output), 12) / smoothed(grey(reference), 12)).std()


def fine_structure_error(output, reference):
    return overall_error(fine_structure(output), fine_structure(reference))


def error_at_edges(output, reference):
    edges = slope(reference) > 20
    return overall_error(output[edges], reference[edges])


def busyness_error(output, reference):
    return overall_error(smoothed(slope(output), 4), smoothed(slope(reference), 4))


def wrong_share(output, reference):
    return (np.abs(output - reference).max(axis=2) > 40).mean()


def missing_share(output, reference):
    """Holes are dark, in cut-outs and in depth maps alike."""
    return ((output.max(axis=2) < 60) & (reference.max(axis=2) > 100)).mean()


def displacement(output, reference):
    flow = cv2.calcOpticalFlowFarneback(grey(reference), grey(output), None, 0.5, 3, 21, 3, 5, 1.1, 0)
    return np.linalg.norm(flow, axis=2).mean()


SHORTFALL = {
    "blur": softness,
    "boundary": error_at_edges,
    "camera_geometry": displacement,
    "color": chroma_error,
    "completeness": missing_share,
    "contrast": contrast_error,
    "correspondence": chroma_error,
    "depth": overall_error,
    "detail": fine_structure_error,
    "exposure": brightness_error,
    "geometry_fidelity": overall_error,
    "global_artifact": fine_structure_error,
    "lighting": unevenness,
    "noise": grain_where_flat,
    "reconstruction_fidelity": overall_error,
    "segmentation": wrong_share,
    "segmentation_fidelity": wrong_share,
    "texture": busyness_error,
}
