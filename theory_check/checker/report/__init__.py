"""Results to Markdown, figures and JSON. Nothing here decides a verdict."""
