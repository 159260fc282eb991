"""What a quest can do, worked out once by reading it. `survey(quest)` is the way in."""

from questml.analysis.stations import StationLink, SurveyedStation, Use
from questml.analysis.surveying import Survey, survey
from questml.analysis.variables import Name

__all__ = ["Name", "StationLink", "Survey", "SurveyedStation", "Use", "survey"]
