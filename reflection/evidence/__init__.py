"""What a critic can consult: documents and tools."""
