"""From meanings and rules back to English."""
