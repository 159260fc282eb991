"""ink, the language of inkle. It is read, and never written. docs/architecture.md has the stages."""
