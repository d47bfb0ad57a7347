"""What saves requests: robots.txt, pauses that hosts asked for, and page bodies."""
