"""Editing a recipe's prompts, and the numbered attempts with them."""
