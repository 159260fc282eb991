"""Fitting steps that flow as in ink to the rules of QML: its calls, its white space and its menus."""
