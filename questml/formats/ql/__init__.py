"""QL: QML with indentation in place of tags."""
