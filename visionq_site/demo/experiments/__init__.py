"""Each experiment degrades a scene, then runs several classical methods on what is left."""

from collections.abc import Callable

from visionq_site.demo.experiments import alignment, filling, resolution, segmentation, stereo, tone
from visionq_site.demo.experiments.denoising import sensor_noise
from visionq_site.demo.experiments.trial import Trial
from visionq_site.demo.scenes.canvas import Scene

EXPERIMENTS: dict[str, Callable[[Scene], Trial]] = {
    experiment.__name__: experiment
    for experiment in (
        alignment.misalignment,
        alignment.oblique_view,
        filling.bayer_mosaic,
        filling.holes,
        resolution.camera_shake,
        resolution.defocus,
        resolution.low_resolution,
        segmentation.boxed_subject,
        sensor_noise,
        stereo.stereo_pair,
        tone.haze,
        tone.side_light,
        tone.underexposure,
    )
}
