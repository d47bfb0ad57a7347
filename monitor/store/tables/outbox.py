"""Events, and what each channel is owed."""
