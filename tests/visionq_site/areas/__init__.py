"""Each area states who may use its routes (`RULES`), and makes the objects that they need (`grow`)."""

from tests.visionq_site.areas import codebook, judging, team, zerosense

AREAS = [codebook, judging, zerosense, team]
