"""What a seat could do now, and what it would cost."""
