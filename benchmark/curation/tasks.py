from benchmark.curation.codebook.construction import CONSTRUCT, construct
from benchmark.curation.coverage.boosting import BOOST, boost
from jobs.attempts import handles

handles(CONSTRUCT)(construct)
handles(BOOST)(boost)
