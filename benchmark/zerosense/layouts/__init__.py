"""Where the text of a page goes, from each kind of source."""
