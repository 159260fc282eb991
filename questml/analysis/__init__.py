"""What a quest can do, worked out once by reading it. `survey(quest)` is the way in; `checking` lints with it."""

from questml.analysis.sites import Link, Site, Use
from questml.analysis.surveying import Survey, survey
from questml.analysis.variables import Name

__all__ = ["Link", "Name", "Site", "Survey", "Use", "survey"]
