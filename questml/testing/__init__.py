"""Testing quests: rules, walks, the search for failures, and strategies for Hypothesis."""
