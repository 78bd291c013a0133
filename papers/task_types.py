"""The kinds of task that a paper can be about, and a suggestion from its title and abstract."""

import re

OTHER = "other"
TASK_TYPES: dict[str, str] = {
    "neural_radiance_field": "Neural radiance fields",
    "generative_2d": "Image and video generation",
    "point_cloud_analysis": "Point cloud analysis",
    "segmentation_detection": "Segmentation and detection",
    "reconstruction_3d": "3D reconstruction",
    "novel_view_synthesis": "Novel view synthesis",
    "human_pose_mesh": "Human pose and mesh",
    "generative_3d": "3D generation",
    "human_avatar": "Human avatars",
    "scene_understanding": "Scene understanding",
    "depth_estimation": "Depth estimation",
    "motion_generation": "Motion generation",
    "gaussian_splatting": "Gaussian splatting",
    "hand_centric": "Hands",
    "optical_flow_stereo": "Optical flow and stereo",
    "image_restoration": "Image restoration",
    "tracking": "Tracking",
    "face_centric": "Faces",
    "slam_localization": "SLAM and localisation",
    OTHER: "Other",
}

TITLE_WEIGHT = 4
MOST_ABSTRACT_HITS = 3
LEAST_EVIDENCE = 2
# A subject (hands, SLAM) says more than a technique that many subjects share (diffusion, radiance fields).
SUBJECT, TECHNIQUE = 1.5, 1.0
_CUES: dict[str, tuple[float, str]] = {
    "slam_localization": (2, r"slam\b|odometry|(?:visual|camera) (?:re)?locali[sz]ation|place recognition"),
    "hand_centric": (2, r"hands?\b(?![- ]craft|, )|grasp"),
    "human_avatar": (2, r"avatar|clothed human|animatable|human (?:rendering|digiti[sz]ation)|garment"),
    "face_centric": (SUBJECT, r"faces?\b|facial|portrait|talking[- ]head"),
    "human_pose_mesh": (SUBJECT, r"human (?:pose|mesh|body)|mesh recovery|pose and shape|smpl|motion capture"),
    "motion_generation": (SUBJECT, r"motion (?:generation|synthesis|diffusion)|text-to-motion|human motion|dance"),
    "generative_3d": (2, r"(?:text|image)-to-[34]d|[34]d (?:\w+ )?generat|3d-aware|shape generation|score distill"),
    "point_cloud_analysis": (2, r"point[- ]clouds?|lidar|point sets?"),
    "depth_estimation": (SUBJECT, r"depth (?:estimation|completion|prediction)|monocular depth"),
    "optical_flow_stereo": (SUBJECT, r"optical flow|scene flow|stereo matching|disparity"),
    "tracking": (SUBJECT, r"track(?:ing|er)"),
    "image_restoration": (
        SUBJECT,
        r"restoration|super-?resolution|(?:image|video) denoising|deblur|derain|dehaz|deconvolution|sharpening"
        r"|low-light|(?:image|video) enhancement|rain|artifacts? (?:removal|reduction)|illumination estimation",
    ),
    "gaussian_splatting": (SUBJECT, r"splatting|3d gaussians?|3dgs"),
    "neural_radiance_field": (TECHNIQUE, r"\w*nerf|radiance fields?"),
    "novel_view_synthesis": (TECHNIQUE, r"view synthesis|novel[- ]views?|3d photography|image-based rendering"),
    "reconstruction_3d": (
        TECHNIQUE,
        r"(?:3d|surface|shape|scene|mesh) reconstruction|multi-view stereo|signed distance|structure[- ]from[- ]motion",
    ),
    "scene_understanding": (
        TECHNIQUE,
        r"scene (?:understanding|graph|completion|parsing)|occupancy prediction|affordance",
    ),
    "segmentation_detection": (TECHNIQUE, r"segment(?:ation|ing)|object detect|detector|matting|salien"),
    "generative_2d": (
        TECHNIQUE,
        r"text-to-(?:image|video)|(?:image|video|scene) (?:synthesis|generation|editing)|diffusion models?"
        r"|style transfer|inpainting|inbetweening|frame interpolation|gans?\b",
    ),
}


def suggest_task_type(title: str, abstract: str = "") -> str:
    """A key of TASK_TYPES."""

    def evidence(key: str) -> float:
        weight, cues = _CUES[key]
        in_title, in_abstract = (len(re.findall(rf"\b(?:{cues})", text.lower())) for text in (title, abstract))
        return weight * (TITLE_WEIGHT * min(in_title, 1) + min(in_abstract, MOST_ABSTRACT_HITS))

    best = max(_CUES, key=evidence)
    return best if evidence(best) >= LEAST_EVIDENCE else OTHER
